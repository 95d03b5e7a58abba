"""Controls, menus and buttons that take the user's input."""
