"""The lessons that come with nodelens."""
