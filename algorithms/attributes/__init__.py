"""The nodes' own columns: who ties with whom, what sets a group apart, and formulas over them."""
