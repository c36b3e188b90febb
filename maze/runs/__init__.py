"""Recorded runs: written, read, played again and summed up. docs/recordings.md describes the format."""
