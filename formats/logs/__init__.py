"""Logs that are too long for memory. DuckDB sums their rows by pair, kind and step of time."""
