"""The bars and side panels around the three views."""
