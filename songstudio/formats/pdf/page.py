"""Hands a song's text to one of the Typst layouts in this folder, as data and never as markup."""

import json
import locale
import os
import re
from importlib.resources import files
from typing import Any

import typst

from songstudio.formats.escaping import one_line
from songstudio.song import Song, SongError, Tempo, meter_at

_LETTER_LOCALE = re.compile(r"_(?:US|CA|MX|PH|CL|CO|VE|United States|Canada|Mexico)\b")


def typeset(song: Song, layout: str, facts: list[str], **content: Any) -> bytes:
    """`facts`, such as the tempo, stand under the title, and the credits beside them."""
    notice = one_line(song.credits.copyright)
    content |= {
        "title": one_line(song.title),
        "paper": _paper(),
        "facts": facts,
        "credits": _credits(song),
        "copyright": notice if re.match(r"(?i)$|©|\(c\)|copyright", notice) else f"© {notice}",
    }
    text = json.dumps(content, ensure_ascii=False)
    source = b"\n".join(
        (files(__package__) / f"{name}.typ").read_bytes() for name in ("page", layout)
    )
    # Searching the machine's fonts is slow, and only other scripts need them.
    latin = not re.search("[^\0-\u052f\u2000-\u206f♭♮♯♩]", text)
    try:
        return typst.compile(source, sys_inputs={"song": text}, ignore_system_fonts=latin)
    except typst.TypstError as error:
        raise SongError("The page could not be drawn. Export MusicXML and print that.") from error


def with_signs(name: str) -> str:
    """A chord or a key with true flats and sharps."""
    return re.sub(r"(?<=[A-G])b|b(?=\d)", "♭", name).replace("#", "♯")


def tempo_text(song: Song, tempo: Tempo) -> str:
    meter = meter_at(song.meters, tempo.start_tick)
    dotted = meter.compound and meter.denominator == 8
    return f"♩{'.' * dotted} = {round(tempo.bpm / (1.5 if dotted else 1))}"


def _credits(song: Song) -> list[str]:
    words, music = one_line(song.credits.words), one_line(song.credits.music)
    named = {"Words and music": words} if words == music else {"Words": words, "Music": music}
    return [f"{part} by {names}" for part, names in named.items() if names]


def _paper() -> str:
    """Windows names its locale only through the library, and not in the environment."""
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_PAPER", "LANG"))
    name = next(filter(None, names), locale.setlocale(locale.LC_CTYPE))
    return "us-letter" if _LETTER_LOCALE.search(name) else "a4"
