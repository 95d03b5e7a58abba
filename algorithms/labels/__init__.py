"""Labelling nodes from a few known ones."""
