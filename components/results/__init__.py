"""Charts, tables and notes that present a result."""
