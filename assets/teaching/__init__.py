"""Lessons, presenting, and links to a view."""
