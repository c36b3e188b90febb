"""The walls, the walkable graph and the ends of each kind of layout."""
