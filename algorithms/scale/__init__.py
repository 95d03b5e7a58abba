"""Labels for millions of rows, by sums over rows and maps of rows."""
