"""What would happen if nodes failed, or if something spread among them."""
