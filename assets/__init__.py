"""Style sheets, and the scripts that run in the browser."""
