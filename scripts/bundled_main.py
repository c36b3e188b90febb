"""The bundle's program. A file that is dropped on it arrives as its argument."""

import ctypes
import sys

from maze.cli import main


def has_own_console():
    """As when it is started from Explorer. That console closes with the program, and takes any message with it."""
    return sys.platform == "win32" and ctypes.windll.kernel32.GetConsoleProcessList((ctypes.c_uint * 2)(), 2) == 1


status = main()
if status == 2 and has_own_console() and sys.stdin.isatty():
    input("Press Enter to close.")
sys.exit(status)
