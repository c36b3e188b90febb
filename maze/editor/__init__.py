"""What the editor does to a level file, apart from any window. It knows no GL."""
