"""SongStudio: an offline partner for writing songs."""
