"""What the window can be doing: playing, replaying, or showing a menu over either."""
