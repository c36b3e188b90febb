"""Files that hold several plans: the storeys of one maze, or separate mazes."""
