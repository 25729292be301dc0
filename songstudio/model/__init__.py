"""The SongMASS network, its codec and its files."""
