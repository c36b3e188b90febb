"""A layout, built: geometry, a world matrix, ends, items and a walkable graph."""
