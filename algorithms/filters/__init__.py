"""Filters choose nodes and records, each among what the ones before it left. Those records then merge."""
