"""The Table page, and the dialog about one of its columns."""
