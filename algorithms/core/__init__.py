"""What a Graph is made of: its records, its edges as sparse rows, and its tables."""
