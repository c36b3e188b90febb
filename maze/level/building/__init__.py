"""How a grid, a drawing or a model becomes a Level: its walls, its walkable graph and its ends."""
