"""What a maze is, in its own coordinates. Readers and generators make layouts, and `level.build` builds them."""
