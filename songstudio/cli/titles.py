"""`songstudio titles`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from songstudio.song.collecting import loading_for_good
from songstudio.song.errors import SongError, require_range

if TYPE_CHECKING:
    from songstudio.playlists.reading import Found


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="PATH", help="playlists, libraries or folders; - for a list")
    add("-n", dest="count", type=int, default=5, metavar="N", help="titles for each (default: 5)")
    add("-o", "--out", type=Path, help="a .csv or .json file; default: print them")
    add("--copies", type=Path, metavar="FOLDER", help="write retitled copies here")
    add("--tone", choices=("plain", "evocative", "playful"), help="default: some of each")
    add("--word", default="", help="a word that each title must use")
    add("--lower-case", action="store_true", help="write titles in lower case")
    add("--keep-good", action="store_true", help='replace only names like "New Playlist 3"')
    add("--force", action="store_true", help="replace a file that would otherwise be kept")
    add("--model", default="bundled", metavar="FOLDER", help="a title model, or bundled (default)")


def run(args: Namespace) -> int:
    """Fails if any input could not be read, after titling the rest."""
    # Imported here because every command's start-up imports `add_arguments`.
    from songstudio.cli.files import output, tell
    from songstudio.formats import titles as exports
    from songstudio.formats.escaping import one_line
    from songstudio.formats.playlist_copies import write_copies
    from songstudio.playlists import Playlist, Problem
    from songstudio.playlists.titled import MOST_TITLES, Steering, Tone

    require_range("-n", args.count, 1, MOST_TITLES)
    steering = Steering(args.tone and Tone(args.tone), args.word, args.lower_case, args.keep_good)
    if args.out:
        exports.check_table(args.out)
    table = args.out and output(args.out, args.inputs, args)
    playlists, failed = [], False
    for found in _read(args):
        if isinstance(found, Playlist):
            playlists.append(found)
        elif isinstance(found, Problem):
            tell(str(found))
            failed = True
    if not playlists:
        if not failed:
            raise SongError("There are no playlists in these files. Export them again.")
        return 1

    with loading_for_good():
        from songstudio.engine.titles.titler import Titler

        titler = Titler(None if args.model == "bundled" else Path(args.model))
    results = list(titler.title(playlists, args.count, steering=steering))
    if table:
        table.check()  # again, since the work took time
        exports.write_table(results, args.out)
        table.record()
    if args.copies:
        write_copies(results, args.copies)
    for result in results:
        playlist = result.playlist
        if not args.out:
            numbered = (f"  {n}. {one_line(title)}" for n, title in enumerate(result.titles, 1))
            source = "" if playlist.source == playlist.name else f" ({playlist.source})"
            heading = one_line(playlist.name + source)
            print("\n".join([heading, *numbered, f"  {one_line(result.why)}", ""]))
        elif not result.suggestions:
            tell(f"{playlist.source}: {playlist.name}: {result.why}")
    return int(failed)


def _read(args: Namespace) -> Iterator["Found"]:
    from songstudio.cli.files import STANDARD_INPUT, piped
    from songstudio.playlists import Problem, read_bytes, read_paths

    if STANDARD_INPUT in args.inputs:
        try:
            yield from read_bytes(piped(args), "standard input")
        except SongError as error:
            yield Problem("standard input", str(error))
    yield from read_paths(Path(name) for name in args.inputs if name != STANDARD_INPUT)
