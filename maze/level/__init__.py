"""The one form that every maze takes once it is read: geometry, a world matrix, ends and a walkable graph."""
