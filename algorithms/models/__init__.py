"""Random graph models and bundled examples."""
