"""A study in the window."""
