"""Words for a melody: one constrained search, over either of two sources of words."""
