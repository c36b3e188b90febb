"""Where one can walk, which way leads to the goal, and why none does."""
