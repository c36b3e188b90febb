"""Users' text in any script, with the fonts that the system has. Needs no GL."""
