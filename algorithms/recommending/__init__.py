"""Recommendations: which things go together, and who will want them."""
