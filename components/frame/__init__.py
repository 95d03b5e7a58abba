"""Pages, tabs and panels, and how they keep in step with the document."""
