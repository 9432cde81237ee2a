"""The menus, and the steps that each of their commands takes."""
