"""Pictures: from pixels to ink, from ink to walls, and from walls to a grid or a traced drawing."""
