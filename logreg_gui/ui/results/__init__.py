"""The Results page. Each `Tab` class in this folder is one of its views."""
