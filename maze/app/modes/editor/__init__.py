"""The editor's window: a plan, with panels round it. What it does to a maze is in `maze.editor`."""
