"""Formats with a syntax of their own, which list nodes and edges one by one."""
