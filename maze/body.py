"""The player's measurements, in metres."""

import math

HALF_WIDTH = 0.3
HEIGHT = 1.8
EYE_HEIGHT = 1.6
STEP_UP = 0.35
FOOT_RADIUS = 0.2  # of the footprint that touches sprites
TOUCH_HEIGHT = 0.5  # a sprite farther above or below the feet is on another floor

# A face is ground if its unit normal's Y is at least this. Without a limit, small steps would climb any leaning wall.
GROUND_NORMAL_Y = math.cos(math.radians(50))
