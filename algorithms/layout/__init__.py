"""Multilevel ForceAtlas2."""
