"""What is laid over the view: Dear ImGui's triangles, drawn by GL at the size of the window."""
