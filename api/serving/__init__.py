"""The HTTP server: who gets in, and the routes that callbacks can't serve."""
