"""Finding communities and judging them."""
