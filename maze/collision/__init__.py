"""Keeps a body out of walls. Knows only meshes and arrays; docs/collision.md explains the method."""
