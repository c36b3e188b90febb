"""The rules, in fixed ticks. No GL, no clock and no keyboard: commands go in and state comes out."""
