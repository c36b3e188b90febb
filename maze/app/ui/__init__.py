"""What is laid over the view, drawn with Pillow at the size of the window so that it is always crisp."""
