"""Scores for links that are missing."""
