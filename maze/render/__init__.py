"""State to pixels. The only package that imports moderngl; docs/rendering.md explains the shaders."""
