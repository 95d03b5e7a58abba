"""The Faces page's side in the browser."""
