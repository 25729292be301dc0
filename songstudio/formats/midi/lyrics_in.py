"""Lyric events as syllables, in every spelling that programs use for them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from songstudio.formats.decoding import encoding_of
from songstudio.formats.escaping import UNDERTIE, rearm
from songstudio.formats.midi.events import Event, Meta, Track
from songstudio.formats.underlay import Break

Text = tuple[int, str]
NEXT_SYLLABLE = "+"

_EDGES = " \t\r\n/\\<>\0\u3000"
_TAGS = re.compile(r"\{[@#][^{}]*\}?|(?<!\\)\[[^\[\]]*\]")  # RP-026 tags, and readings
_HOLD = re.compile(r"[-_~=ー]*|\+[~*]")
_VERSE_NUMBER = re.compile(r"(\d\d?)\.[\s~_]*(?!\d)")
_FEWEST_UNMARKED = 8


@dataclass(slots=True)
class Piece:
    """A syllable at its tick. Without text, it holds the syllable before."""

    tick: int
    text: str = ""
    ends_word: bool = False
    opens: Break = Break.NONE
    section_name: str = ""


def decoded(events: Sequence[Event]) -> list[Text]:
    data = b" ".join(text for _, text in events)
    declared = "cp932" if b"{@JP}" in data else "cp1252" if b"{@LATIN}" in data else None
    encoding = declared or encoding_of(data, "utf_8", "cp1252", "cp932") or "latin_1"
    return [(t, text.decode(encoding, "replace").strip("\0\ufeff")) for t, text in events]


def lyric_events(track: Track) -> list[Event]:
    """The track's lyric events or, where it is karaoke, the text events that are its words."""
    lyrics, texts = (
        [event for event in track.metas[kind] if not event[1].startswith((b"@", b"%"))]
        for kind in (Meta.LYRIC, Meta.TEXT)
    )
    marked = [i for i, (_, text) in enumerate(texts) if text[:1] in (b"/", b"\\")]
    if marked:
        # What stands at the very start, before the first line's mark, is comment.
        texts = [event for i, event in enumerate(texts) if i >= marked[0] or event[0] > 1]
    else:
        wordy = {
            t for t, text in texts if len(text) < 16 and re.search(rb"[A-Za-z\x80-\xff]", text)
        }
        texts = texts if len(wordy) >= max(_FEWEST_UNMARKED, 0.7 * len(texts)) else []
    sung = sum(bool(text.strip()) for _, text in lyrics)
    return lyrics if 2 * sung >= sum(bool(text.strip()) for _, text in texts) else texts


def literal_pieces(events: Sequence[Event]) -> list[Piece]:
    """The pieces of a file of our own, where no character is in doubt."""
    texts = [(tick, data.decode(errors="replace")) for tick, data in events]
    spaced = any(" " in text for _, text in texts) and not _for_synth(texts)
    pieces: list[Piece] = []
    for tick, text in texts:
        if text in ("\r", "\n"):
            continue
        text = text.lstrip("/\\")
        if text in ("", "-") or text.startswith(UNDERTIE):
            pieces.append(Piece(tick))
        for body, space in re.findall(f"([^ {UNDERTIE}]+)( ?)", text if text != "-" else ""):
            if body.strip():
                pieces.append(Piece(tick, rearm(body), bool(space) or not spaced))
    return pieces


def _for_synth(texts: Sequence[Text]) -> bool:
    return not any(text.endswith(" ") for _, text in texts)


def pieces(texts: Sequence[Text]) -> list[Piece]:
    """The pieces of any program's file."""
    texts = [(tick, _unescaped(text)) for tick, text in texts]
    worded = [text.strip("\r\n/\\") for _, text in texts if text.strip(_EDGES)]
    leading = any(text.startswith(" ") for text in worded)
    # Where spaces do not mark the words, each event is a word unless a hyphen joins it on.
    spaces = sum(text != text.strip(" ") for text in worded)
    spaced = 10 * (spaces + sum(text == " " for _, text in texts)) > len(worded)
    found: list[Piece] = []
    last = Piece(0)
    opens = Break.NONE
    hyphenated = False
    for tick, text in texts:
        body = text.strip(_EDGES)
        before, _, after = text.partition(body) if body else (text, "", "")
        opens = max(opens, _break(before))
        if before and (body or opens or not leading) and not hyphenated:
            last.ends_word = True
        name = ""
        if (opens or not last.text) and (number := _VERSE_NUMBER.match(body)):
            body, opens, name = body[number.end() :], Break.SECTION, f"Verse {number[1]}"
        if body.startswith(UNDERTIE) or (_HOLD.fullmatch(body) and (body or not _break(text))):
            found.append(Piece(tick))
        if body.startswith("-") and body[1:2].isalpha():
            last.ends_word = False
        for word in [] if _HOLD.fullmatch(body) else re.findall(rf"[^\s_~{UNDERTIE}]+", body):
            hyphenated = word[-1] in "-=" and any(map(str.isalnum, word[-3:]))
            word = word.strip("-=") or word
            if last.text and not opens and word not in "+&" and not any(map(str.isalnum, word)):
                last.text += word  # punctuation in an event of its own
                continue
            if last.tick == tick and last.text and body.index(word):
                last.ends_word = True
            last = Piece(tick, rearm(word) if word != "＋" else word, not spaced, opens, name)
            last.ends_word &= not hyphenated
            found.append(last)
            opens, name = Break.NONE, ""
        last.ends_word |= bool(after) and not hyphenated
        opens = max(opens, _break(after))
    _demote_false_sections(found)
    return found


def _unescaped(text: str) -> str:
    text = _TAGS.sub("", text) or ("\0" if text else "")
    text = re.sub(r"\\([rn])$", lambda match: "\r" if match[1] == "r" else "\n", text)
    return re.sub(r"\\([\[\]{}])", r"\1", text).replace("\r\n", "\n")


def _break(marks: str) -> Break:
    if any(mark in marks for mark in "\n\\<"):
        return Break.SECTION
    return Break.LINE if "\r" in marks or "/" in marks else Break.NONE


def _demote_false_sections(found: Sequence[Piece]) -> None:
    """Some programs end every line, or every other one, with the mark for a section."""
    breaks = [piece for piece in found[1:] if piece.opens]
    sections = [p for p in breaks if p.opens is Break.SECTION and not p.section_name]
    if len(sections) > 1 and 2 * len(sections) >= len(breaks):
        for piece in sections:
            piece.opens = Break.LINE
