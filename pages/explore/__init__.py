"""The pages that look at the graph itself, and change it."""
