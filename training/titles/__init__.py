"""Training and measuring the playlist title model."""
