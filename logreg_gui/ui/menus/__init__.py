"""The menus: each owns its actions and what they do."""
