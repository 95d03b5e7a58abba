"""Degrees, clustering, components, and their summary."""
