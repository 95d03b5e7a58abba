"""What the server holds for each visitor: open graphs, their columns, and jobs."""
