"""From paths and bytes to playlists. A format is told by its content, not by its name."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from songstudio.playlists.archive import files_in
from songstudio.playlists.audio import read_audio, with_tags
from songstudio.playlists.lists import read_m3u, read_pls, read_typed
from songstudio.playlists.markup import read_xml
from songstudio.playlists.playlist import NotAPlaylist, Origin, Playlist, Problem, from_origin
from songstudio.playlists.spotify import read_spotify
from songstudio.playlists.tables import read_table
from songstudio.playlists.values import AUDIO, tidy
from songstudio.song.collecting import collection_paused
from songstudio.song.decoding import text_of
from songstudio.song.errors import SongError

MAX_FILE_BYTES = 400_000_000
_TEXT = (".m3u", ".m3u8", ".pls", ".xspf", ".xml", ".nml", ".json", ".csv", ".tsv", ".txt")
SUFFIXES = (*_TEXT, ".zip")
_OUR_TABLE = '"source","playlist","title 1"'
_LISTS_OF_FILES = (".m3u", ".m3u8", ".pls", ".xspf")

# None is no result, only a chance to show progress or to stop.
Found = Playlist | Problem | None


def read_paths(paths: Iterable[Path]) -> Iterator[Found]:
    """Every playlist in these files and folders, each file once."""
    seen: set[str] = set()
    loose: dict[Path, list[Path]] = {}
    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
            yield from _read_folder(path, seen)
        elif not _is_new(path, seen):
            continue
        elif path.suffix.lower() in AUDIO and os.path.isfile(path):  # noqa: PTH113
            loose.setdefault(path.parent, []).append(path)
        else:
            yield from _read_file(path, chosen=True)
    for folder, files in loose.items():
        yield from read_audio(folder, files)


def _is_new(path: Path, seen: set[str]) -> bool:
    before = len(seen)
    seen.add(os.path.realpath(path))
    return len(seen) > before


def _read_folder(top: Path, seen: set[str]) -> Iterator[Found]:
    errors: list[OSError] = []
    anything = bool(seen)
    for name, folders, names in os.walk(top, onerror=errors.append):
        folders[:] = sorted(folder for folder in folders if not folder.startswith((".", "__MAC")))
        files = [Path(name, file) for file in sorted(names) if not file.startswith(".")]
        wanted = [f for f in files if f.suffix.lower() in (*SUFFIXES, *AUDIO) and os.path.isfile(f)]  # noqa: PTH113
        for path in wanted:
            if path.suffix.lower() in SUFFIXES and _is_new(path, seen):
                for found in _read_file(path, chosen=False):
                    anything = True
                    yield found
        audio = [path for path in wanted if path.suffix.lower() in AUDIO]
        if audio and _is_new(Path(name), seen):
            anything = True
            yield from read_audio(Path(name), audio)
        yield None
    for error in errors:
        yield Problem(str(error.filename), f"Cannot open it: {error.strerror}. Check its rights.")
    if not anything and not errors:
        yield Problem(str(top), "It holds no playlists or audio files. Choose another folder.")


def _read_file(path: Path, chosen: bool) -> Iterator[Found]:
    try:
        size = path.stat().st_size
        if path.suffix.lower() == ".zip":
            if chosen or size <= MAX_FILE_BYTES:  # folders hold zipped albums too
                _require_size(size)
                yield from _read_zip(path)
            return
        _require_size(size)
        with path.open("rb") as file:
            playlists = read_bytes(file.read(MAX_FILE_BYTES + 1), str(path))
    except OSError as error:
        yield Problem(str(path), f"Cannot open it: {error.strerror}. Check the name.")
    except SongError as error:
        if chosen or not isinstance(error, NotAPlaylist):  # folders hold notes and settings too
            yield Problem(str(path), str(error))
    else:
        points_to_files = path.suffix.lower() in _LISTS_OF_FILES
        yield from (with_tags(p, path.parent) if points_to_files else p for p in playlists)


def _read_zip(path: Path) -> Iterator[Found]:
    anything = False
    for name, content in files_in(path, _TEXT, MAX_FILE_BYTES):
        source = f"{path}/{name}"
        try:
            if isinstance(content, SongError):
                raise content
            yield from read_bytes(content, source)
        except NotAPlaylist:
            yield None
            continue
        except SongError as error:
            yield Problem(source, str(error))
        anything = True
    if not anything:
        raise NotAPlaylist(
            "It is a zip with no playlists in it. From Spotify, ask for account data."
        )


def _require_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise SongError(f"It is over {MAX_FILE_BYTES // 10**6} MB. Export fewer playlists at once.")


def read_bytes(data: bytes, source: str) -> list[Playlist]:
    _require_size(len(data))
    if (text := text_of(data)) is None:
        # A playlist in an old encoding is worth a word even when it is met in a folder.
        raise (NotAPlaylist if b"\0" in data else SongError)(
            "It is not text in an encoding that we can tell. Unpack it, or export it as UTF-8."
        )
    return read_text(text, source)


def read_text(text: str, source: str) -> list[Playlist]:
    """`source` is the file's path, or says where the text came from."""
    text = text.lstrip("\ufeff \t\r\n").rstrip("\x1a")
    if not text:
        raise NotAPlaylist("It is empty. Export the playlist again.")
    with collection_paused():
        return _parse(text, source, tidy(Path(source).stem))


def _parse(text: str, source: str, name: str) -> list[Playlist]:
    suffix = Path(source).suffix.lower()
    if re.match(r"<[?!A-Za-z]", text):
        return read_xml(text, source, name)
    if re.match(r'\{\s*["}]|\[\s*[{"\]]', text) or suffix == ".json":
        return from_origin(Origin.SPOTIFY, read_spotify(text, source, name))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if re.search(r"(?im)^[ \t]*(\[playlist\][ \t]*$|file1[ \t]*=)", text[:2000]):
        return from_origin(Origin.PLS, read_pls(text, source, name))
    if suffix in (".m3u", ".m3u8") or re.search(r"(?im)^[ \t]*#EXT(M3U|INF)", text[:2000]):
        return read_m3u(text, source, name)
    if text.startswith(_OUR_TABLE):
        raise NotAPlaylist("It is a table of suggested titles. Choose the playlists themselves.")
    if playlists := read_table(text, source, name):
        return playlists
    if playlists := read_typed(text, source, name):
        return from_origin(Origin.TYPED, playlists)
    # A table was most likely meant as a playlist, so it is reported even when met in a folder.
    raise (SongError if suffix in (".csv", ".tsv") else NotAPlaylist)(
        'It has no artists: no Artist column, and no lines of "Artist - Track". '
        "Add one or the other, or export it again."
    )
