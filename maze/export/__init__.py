"""Writes a level, or a run through one, in other formats."""
