from songstudio.playlists import Playlist, Track

GRUNGE = ("Nirvana", "Pearl Jam", "Soundgarden", "Alice in Chains", "Mudhoney", "Screaming Trees")
JAZZ = ("Miles Davis", "John Coltrane", "Bill Evans", "Thelonious Monk", "Charles Mingus")
STRANGERS = ("Zxqv Plonk", "Qwrtz Fnord", "Blorp Vextan")


def playlist(artists, genre="", year=None, name="{n}", title="Mine"):
    tracks = (Track(name.format(n=n), (a,), genre, year) for n, a in enumerate(artists))
    return Playlist("mine.m3u", title, tuple(tracks))
