"""One small playlist, as each program would save it."""

import json
import plistlib
import struct
from xml.sax.saxutils import escape, quoteattr

ROWS = [
    ("Björk", "Paper Harbour", "Electronic", 1997),
    ("Earth, Wind & Fire", "It's Late", "Funk", 1978),
    ("AC/DC", 'The 12" Engine', "Hard Rock", 1980),
]


def table(separator=",", header=("Artist", "Title", "Genre", "Year")):
    def cell(value):
        return '"' + str(value).replace('"', '""') + '"'

    return "".join(separator.join(map(cell, row)) + "\n" for row in [header, *ROWS])


def m3u():
    entries = (f"#EXTINF:200,{a} - {t}\nmusic/{n}.mp3\n" for n, (a, t, _, _) in enumerate(ROWS))
    return "#EXTM3U\n#PLAYLIST:Evening\n" + "".join(entries)


def pls():
    entries = (f"File{n}={n}.mp3\nTitle{n}={a} - {t}\n" for n, (a, t, _, _) in enumerate(ROWS, 1))
    return "[playlist]\nX-GNOME-Title=Evening\n" + "".join(entries)


def typed():
    return "Evening\n\n" + "".join(f"{n}. {a} – {t}\n" for n, (a, t, _, _) in enumerate(ROWS, 1))


def xspf():
    tracks = "".join(
        f"<track><creator>{escape(a)}</creator><title>{t}</title></track>" for a, t, _, _ in ROWS
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?><playlist xmlns="http://xspf.org/ns/0/">'
        f"<title>Evening</title><trackList>{tracks}</trackList></playlist>"
    )


def itunes(extra_ids=()):
    tracks = {
        str(n): {"Track ID": n, "Artist": a, "Name": t, "Genre": g, "Year": y, "Album": "Other"}
        for n, (a, t, g, y) in enumerate(ROWS)
    }
    tracks["3"] = {"Track ID": 3, "Artist": "The News", "Name": "Monday", "Podcast": True}
    items = [{"Track ID": n} for n in (0, 1, 2, 3, *extra_ids)]
    playlists = [
        {"Name": "Library", "Master": True, "Playlist Items": items},
        {"Name": "Music", "Distinguished Kind": 4, "Playlist Items": items},
        {"Name": "Shelf", "Folder": True, "Playlist Items": items},
        {"Name": "Evening", "Playlist Items": items},
    ]
    return plistlib.dumps({"Tracks": tracks, "Playlists": playlists}).decode()


def rekordbox():
    tracks = "".join(
        f'<TRACK TrackID="{n}" Artist={quoteattr(a)} Name={quoteattr(t)} Genre="{g}" Year="{y}"/>'
        for n, (a, t, g, y) in enumerate(ROWS)
    )
    keys = "".join(f'<TRACK Key="{n}"/>' for n in range(3))
    return (
        f'<DJ_PLAYLISTS><COLLECTION>{tracks}</COLLECTION><PLAYLISTS><NODE Type="0" Name="ROOT">'
        f'<NODE Type="1" KeyType="0" Name="Evening">{keys}</NODE></NODE></PLAYLISTS></DJ_PLAYLISTS>'
    )


def traktor():
    tracks = "".join(
        f"<ENTRY ARTIST={quoteattr(a)} TITLE={quoteattr(t)}>"
        f'<LOCATION VOLUME="C:" DIR="/:music/:" FILE="{n}.mp3"/>'
        f'<INFO GENRE="{g}" RELEASE_DATE="{y}/1/1"/></ENTRY>'
        for n, (a, t, g, y) in enumerate(ROWS)
    )
    keys = "".join(f'<ENTRY><PRIMARYKEY KEY="C:/:music/:{n}.mp3"/></ENTRY>' for n in range(3))
    return (
        f'<NML><COLLECTION>{tracks}</COLLECTION><PLAYLISTS><NODE TYPE="PLAYLIST" NAME="Evening">'
        f"<PLAYLIST>{keys}</PLAYLIST></NODE></PLAYLISTS></NML>"
    )


def spotify():
    items = [{"track": {"artistName": a, "trackName": t}} for a, t, _, _ in ROWS]
    items.append({"track": None, "episode": {"episodeName": "Monday"}})
    return json.dumps({"playlists": [{"name": "Evening", "items": items}]}, ensure_ascii=False)


def flac(**tags):
    """A FLAC file with tags and no sound."""
    fields = [f"{name}={value}".encode() for name, value in tags.items()]
    body = struct.pack("<II", 0, len(fields)) + b"".join(
        struct.pack("<I", len(field)) + field for field in fields
    )
    return b"fLaC\x84" + len(body).to_bytes(3, "big") + body


WRITERS = {
    "a.m3u8": m3u,
    "a.pls": pls,
    "a.txt": typed,
    "a.xspf": xspf,
    "a.xml": itunes,
    "b.xml": rekordbox,
    "a.nml": traktor,
    "a.json": spotify,
    "Evening.csv": table,
}
