"""Words for a tune, in the window."""
