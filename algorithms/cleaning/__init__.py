"""Putting a graph in order: merging names that mean the same, adding rows, and collapsing groups."""
