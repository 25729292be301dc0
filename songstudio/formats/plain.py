"""Lyrics as plain text, with what lyrics pages and hymn sheets put around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise, takewhile

from songstudio.formats.chordpro.reader import LICENCE_FOOTER, read_rows
from songstudio.formats.contract import ExportOptions, Opened, Written
from songstudio.formats.decoding import decode
from songstudio.formats.escaping import one_line
from songstudio.formats.notices import no_place_for, quoted, require_words
from songstudio.formats.symbols import bare, is_chord
from songstudio.song import Song
from songstudio.text import heading, lyrics_text, parse_lyrics
from songstudio.text.headings import split_heading, split_repeat

_TITLE = re.compile(r"title ?: ?(.+)", re.IGNORECASE)
_CREDIT = re.compile(
    r"(?:authors?|artist|album|composers?|copyright|source|(?:song)?writers?|writer\(s\)|tune"
    r"|words|music|lyrics|words (?:and|&) music) ?: ?(?-i:[^a-z ]).*"
    r"|(?:words|music|lyrics|written|words (?:and|&) music) by (?-i:[A-Z]).*"
    r"|(?:copyright |lyrics )?©.*|copyright (?:\(c\) )?\d{4}.*|ccli .*\d.*"
    r"|\d+ contributors?",
    re.IGNORECASE,
)
# A lyrics page runs its own text into the words around it.
_FURNITURE = re.compile(
    r"\A\s*+\d++ Contributors?.{0,500}?Lyrics(?:.{0,500}Read More)?|\d{0,6}Embed\s*\Z"
    r"|(?:See .{1,60} LiveGet tickets as low as \$\d+)?You might also like(?=[A-Z\d\[]|\s*?$)",
    re.MULTILINE,
)
_FOR_GUITAR = re.compile(
    r"[A-G][#b]? ?\|.*--.*|capo:? (?:on |fret )*\d.{0,12}"
    r"|(?:capo|tuning) ?:.*|key ?: ?[A-G][#b]?m?",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-_=*]{3,}")


def read(data: bytes, track: str | None) -> Opened:
    """What is not sung is blanked, not removed, so that errors count lines as the file does."""
    text = decode(data)
    rows = _FURNITURE.sub("", text).split("\n")
    tidy = [one_line(row) for row in rows]
    aside = set(_credits(tidy))
    title_row = _title_row([row * (i not in aside) for i, row in enumerate(tidy)])
    title = "" if title_row is None else _TITLE.sub(r"\1", tidy[title_row], count=1)
    rows = ["" if i in aside or i == title_row else row for i, row in enumerate(rows)]
    # One chord alone, such as "A" or "Am", could be a word.
    if len({symbol for row in rows if _is_chord_row(row) for symbol in row.split()}) >= 2:
        opened = read_rows(list(_inline_chords(rows)))
    else:
        opened = Opened(parse_lyrics("\n".join(rows)))
    notices = []
    if title_row is not None and title == tidy[title_row]:
        notices.append(f"The first line, {quoted([title])}, was taken as the title.")
    dropped = [tidy[i] for i in sorted(aside) if re.search(r"\w", tidy[i])]
    if dropped := dropped + _FURNITURE.findall(text):
        notices.append(f"Left out, as credits and notes: {quoted(dropped)}.")
    song = replace(opened.song, title=title)
    return Opened(song, (*notices, *opened.notices))


def write(song: Song, options: ExportOptions) -> Written:
    require_words(song)
    title = f"Title: {one_line(song.title)}\n\n" if song.title.strip() else ""
    words = lyrics_text(song).rstrip("\n") + "\n"
    # An empty heading keeps a first line that looks like a title among the words.
    text = (title or "[]\n" * (_title_row(words.split("\n")) is not None)) + words
    chords = song.chords or any(s.chord for line in song.lines for s in line.syllables)
    return Written(text.encode(errors="replace"), no_place_for(melody=song.notes, chords=chords))


def _credits(rows: Sequence[str]) -> Iterator[int]:
    """Credits at either end, footers, and a guitarist's tabs and settings."""
    filled = [i for i, row in enumerate(rows) if row]
    for run in (filled, filled[1:], filled[::-1]):  # the second is under a title
        yield from takewhile(lambda i: _CREDIT.fullmatch(rows[i]), run)
    for rule, following in pairwise(filled[3:]):
        if _RULE.fullmatch(rows[rule]) and _CREDIT.fullmatch(rows[following]):
            yield from range(rule, len(rows))
            break
    footer = next((i for i in filled[3:] if LICENCE_FOOTER.match(rows[i])), len(rows))
    yield from range(footer, len(rows))
    yield from (i for i in filled if _FOR_GUITAR.fullmatch(rows[i]))


def _title_row(rows: Sequence[str]) -> int | None:
    """A first row that says it is the title, or that can be nothing else."""
    filled = [i for i, row in enumerate(rows) if row]
    if len(filled) < 2 or heading(rows[filled[0]]) is not None:
        return None
    first, second = filled[:2]
    opening = heading(rows[second]) or ""
    begins = re.fullmatch(r"intro|(?:first )?verse(?: ?(?:1|i|one))?", opening, re.IGNORECASE)
    underlined = second == first + 1 and _RULE.fullmatch(rows[second])
    titled = _TITLE.fullmatch(rows[first]) or begins or underlined or _stands_out(rows, filled)
    return first if titled else None


def _stands_out(rows: Sequence[str], filled: Sequence[int]) -> bool:
    """Whether the first row is alone above a stanza, and has capitals as the lyric does not."""
    gaps = [after - before for before, after in pairwise(filled)]
    first, *others = (_is_title_case(rows[i]) for i in filled)
    return first and len(gaps) > 1 and gaps[0] > gaps[1] and 2 * sum(others) < len(others)


def _is_title_case(row: str) -> bool:
    words = re.findall(r"(?!I\b)\b[^\W\d][\w'’]*", row)
    capitals = sum(word[0].isupper() for word in words)
    short_others = all(word[0].isupper() or len(word) <= 4 for word in words)
    return 2 * capitals > max(len(words), 2) and short_others and row[-1] not in ",.;:"


def _is_chord_row(row: str) -> bool:
    tokens = split_repeat(one_line(row))[0].split()
    symbols = [bare(token) for token in tokens if token.strip("|/-.")]
    return bool(symbols) and len(row) < 200 and all(map(is_chord, symbols))


def _heading_apart(row: str) -> Sequence[str]:
    """A row such as "Intro: G D Em" as two."""
    both = split_heading(one_line(row))
    return both if both and _is_chord_row(both[1]) else [row]


def _inline_chords(rows: Sequence[str]) -> Iterator[str]:
    """Chords typed in a row above the words, as ChordPro has them."""
    above = ""
    for row in [*chain.from_iterable(map(_heading_apart, rows)), ""]:
        words = not _is_chord_row(row) and row.strip() and heading(row) is None
        chords = {m.start(): f"[{m[0]}]" for m in re.finditer(r"\S+", above.expandtabs())}
        if words:
            padded = row.expandtabs().ljust(len(above.expandtabs()))
            yield "".join(chords.get(i, "") + letter for i, letter in enumerate(padded))
        else:
            yield from ["".join(chords.values())] * bool(chords)
            yield from [row] * (not _is_chord_row(row))
        above = row if _is_chord_row(row) else ""
