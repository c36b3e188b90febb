"""The level itself on the GPU: its patches, lamps, props and sprites, and which of them can be seen."""
