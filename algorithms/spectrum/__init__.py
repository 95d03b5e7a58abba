"""Laplacians, their lowest eigenvectors, and what those show."""
