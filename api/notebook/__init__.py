"""The network view as a widget in a notebook."""
