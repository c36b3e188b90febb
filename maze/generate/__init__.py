"""Makes mazes: algorithms that work on any graph of cells, and the shapes that supply those graphs."""
