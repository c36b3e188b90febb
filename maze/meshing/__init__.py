"""Triangles in model space, made from tiles or outlines and handed out in chunks."""
