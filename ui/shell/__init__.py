"""The window and its menus: the only part that knows every feature, and connects them."""
