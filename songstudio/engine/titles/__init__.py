"""Playlist titles. `titler.Titler` is the way in; `tasks` is all that the window imports."""
