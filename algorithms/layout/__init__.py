"""Where nodes stand: by forces, by a rule, or on a map."""
