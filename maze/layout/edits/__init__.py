"""Corrections to a layout, in the coordinates of its file. Level files keep them as [[edits]]."""
