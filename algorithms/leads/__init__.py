"""Patterns that an investigator follows up: rings, fans, shared things and trails. None is proof."""
