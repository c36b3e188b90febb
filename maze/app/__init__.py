"""The window, its input, menus, sound and settings. The only package that imports moderngl-window and glfw."""
