"""Sounds, which are synthesised rather than stored; a mixer; and what the player hears where."""
