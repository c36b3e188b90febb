"""Readers of the formats that hold tiles or rooms. Each gives a Grid."""
