"""A document: one graph with its columns, filters, look and history, and the commands that change it."""
