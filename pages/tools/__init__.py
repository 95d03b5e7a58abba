"""Filter, Look, Edit and Clean, which open beside any page."""
