"""3D models, read through trimesh."""
