"""Chord symbols to and from `<harmony>`, which spells a chord as a kind plus changed degrees."""

import re
from xml.etree.ElementTree import Element, SubElement

from songstudio.formats.symbols import is_chord
from songstudio.song import NO_CHORD, Key, parse_chord, pitch_class

_SUFFIXES = {
    "major": "",
    "minor": "m",
    "augmented": "aug",
    "diminished": "dim",
    "dominant": "7",
    "major-seventh": "maj7",
    "minor-seventh": "m7",
    "diminished-seventh": "dim7",
    "augmented-seventh": "aug7",
    "half-diminished": "m7b5",
    "major-minor": "mMaj7",
    "major-sixth": "6",
    "minor-sixth": "m6",
    "dominant-ninth": "9",
    "major-ninth": "maj9",
    "minor-ninth": "m9",
    "dominant-11th": "11",
    "major-11th": "maj11",
    "minor-11th": "m11",
    "dominant-13th": "13",
    "major-13th": "maj13",
    "minor-13th": "m13",
    "suspended-second": "sus2",
    "suspended-fourth": "sus4",
    "power": "5",
}
# Not in the standard, but in many published lead sheets.
_OTHER_KINDS = {"dominant-seventh": "7", "min": "m", "maj": "", "minor-major": "mMaj7", "": ""}
# Semitones above the root: the degree, and how it differs from a dominant chord's.
_DEGREES = {
    **{1: (9, -1), 2: (9, 0), 3: (9, 1), 4: (3, 0), 5: (4, 0), 6: (11, 1)},
    **{7: (5, 0), 8: (13, -1), 9: (13, 0), 10: (7, 0), 11: (7, 1)},
}
_ALTERED_FIFTHS = {6: -1, 8: 1}
_SIGNS = ("b", "#", "♭", "♯")
_PARTS = re.compile(r"([A-G][#b♯♭]?)(.*?)(?:/([A-G][#b♯♭]?))?")


def read_symbol(harmony: Element, semitones: int) -> str:
    """The symbol at sounding pitch. It may be one that the song cannot hold."""
    kind = (harmony.findtext("kind") or "").strip()
    if kind == "none":
        return NO_CHORD
    shown = "".join(element.get("text", "") for element in harmony.findall("kind"))
    suffix = (_SUFFIXES | _OTHER_KINDS).get(kind, shown or kind)
    degrees = harmony.findall("degree")
    # Where the degrees are hidden, the kind's text is the whole symbol.
    usable = shown and not shown.startswith(_SIGNS) and is_chord("C" + shown)
    if usable and (degrees or kind in _SUFFIXES):
        hidden = degrees and all(degree.get("print-object") == "no" for degree in degrees)
        if hidden or (not degrees and _intervals(shown) == _intervals(suffix)):
            suffix, degrees = shown, []
    suffix = re.sub(r"^(sus\d)\(7\)", r"7\1", suffix + "".join(map(_read_degree, degrees)))
    bass = _read_name(harmony, "bass", semitones)
    return _read_name(harmony, "root", semitones) + suffix + f"/{bass}" * bool(bass)


def _read_degree(degree: Element) -> str:
    value = (degree.findtext("degree-value") or "").strip()
    alter = round(float(degree.findtext("degree-alter") or 0))
    if degree.findtext("degree-type") == "subtract":
        return f"no{value}" if value in ("3", "5") else ""
    if value == "7":
        return "Maj7" if alter > 0 else "(7)"
    return f"({'#' if alter > 0 else 'b'}{value})" if alter else f"add{value}"


def _read_name(harmony: Element, which: str, semitones: int) -> str:
    step = (harmony.findtext(f"{which}/{which}-step") or "").strip()
    if step not in list("ABCDEFG"):
        return ""
    alter = round(float(harmony.findtext(f"{which}/{which}-alter") or 0))
    if semitones % 12 or abs(alter) > 1:
        return Key().spell(pitch_class(step) + alter + semitones)
    return step + {-1: "b", 0: "", 1: "#"}[alter]


def harmony_element(symbol: str) -> Element:
    """Readers print the kind's text, as the writer typed it, and play the kind and degrees."""
    harmony = Element("harmony")
    parts = _PARTS.fullmatch(symbol)
    if not parts:
        SubElement(SubElement(harmony, "root"), "root-step", text="").text = "C"
        SubElement(harmony, "kind", text=NO_CHORD).text = "none"
        return harmony
    root, suffix, bass = parts.groups()
    wanted = _intervals(suffix)
    # To other programs an 11th or 13th chord has a ninth too, so 7sus4 must not be written as one.
    kinds = [kind for kind, text in _SUFFIXES.items() if "1" not in text or text[-2:] in suffix]
    kind = min(kinds, key=lambda kind: _distance(_intervals(_SUFFIXES[kind]), wanted))
    _write_name(harmony, "root", root)
    SubElement(harmony, "kind", text=suffix).text = kind
    if bass:
        _write_name(harmony, "bass", bass)
    for value, alter, change in _changes(_intervals(_SUFFIXES[kind]), wanted):
        degree = SubElement(harmony, "degree", {"print-object": "no"})
        for tag, text in (("value", value), ("alter", alter), ("type", change)):
            SubElement(degree, f"degree-{tag}").text = str(text)
    return harmony


def _intervals(suffix: str) -> frozenset[int]:
    # The space keeps a suffix such as "b5" from reading as part of the root.
    harmony = parse_chord("C" + " " * suffix.startswith(_SIGNS) + suffix)
    return frozenset(harmony.intervals if harmony else ())


def _distance(kind: frozenset[int], wanted: frozenset[int]) -> int:
    # Programs disagree on which seventh an added seventh is, so the kind should supply it.
    return 3 * len(kind - wanted) + sum(8 if added >= 10 else 2 for added in wanted - kind)


def _changes(kind: frozenset[int], wanted: frozenset[int]) -> list[tuple[int, int, str]]:
    added, removed = set(wanted - kind), set(kind - wanted)
    changes = []
    for fifth in sorted(added & _ALTERED_FIFTHS.keys())[:1] if 7 in removed else ():
        changes.append((5, _ALTERED_FIFTHS[fifth], "alter"))
        added.remove(fifth)
        removed.remove(7)
    changes += [(*_DEGREES[interval], "add") for interval in sorted(added)]
    return changes + [(_DEGREES[interval][0], 0, "subtract") for interval in sorted(removed)]


def _write_name(harmony: Element, which: str, name: str) -> None:
    element = SubElement(harmony, which)
    SubElement(element, f"{which}-step").text = name[0]
    if name[1:]:
        SubElement(element, f"{which}-alter").text = "1" if name[1] in "#♯" else "-1"
