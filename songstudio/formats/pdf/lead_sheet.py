"""A lead sheet to print: Verovio engraves our MusicXML as SVG, and Typst binds it as a PDF."""

import re
from dataclasses import replace
from importlib.resources import files
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

import verovio

from songstudio.analysis import with_form
from songstudio.formats.chords_over_words import chords_between
from songstudio.formats.contract import Written
from songstudio.formats.escaping import NO_BREAK_SPACE, one_line
from songstudio.formats.musicxml.notes_out import add
from songstudio.formats.musicxml.writer import lead_sheet, sheet_notices
from songstudio.formats.pdf.page import tempo_text, typeset, with_signs
from songstudio.song import TICKS_PER_QUARTER, Feel, Meter, Song, SongError

_MAX_BARS = 2_000
_MOST_LAYOUTS = 3
_FONT = "Libertinus Serif"  # Typst carries it, so a page looks the same on every machine
# Sizes are in tenths of a millimetre. Each system comes alone, so that Typst can fill its pages.
_ENGRAVING = {
    "pageWidth": 1950,
    "systemMaxPerPage": 1,
    "condense": "encoded",
    "condenseFirstPage": True,
    "breaks": "smart",
    "breaksSmartSb": 0.0,
    "pageMarginTop": 20,
    "pageMarginBottom": 20,
    "pageMarginLeft": 20,
    "pageMarginRight": 20,
    "adjustPageHeight": True,
    "header": "none",
    "footer": "none",
    "svgViewBox": True,
    "svgFormatRaw": True,
    "smuflTextFont": "none",
    "lyricTopMinMargin": 3.5,
    "lyricWordSpace": 2.0,
    "lyricLineThickness": 0.12,
    "xmlIdSeed": 1,
}
_MIDDLE_LINES = {"G": ("B", 4), "F": ("D", 3)}  # by clef
_DOTTED_TICKS = 3 * TICKS_PER_QUARTER // 2
_BAR_ID = "bar-"
_MEASURE = re.compile(r'<measure\b[^>]* n="(\d+)"')
_OPTIMIZED = '<scoreDef optimize="true"'
# Verovio sets these in a music font that SVG cannot carry to Typst.
_SIGNS = str.maketrans(
    {"\uea64": "♭", "\uea65": "♮", "\uea66": "♯", "\ue260": "♭", "\ue261": "♮", "\ue262": "♯"}
    | {"\ueca5": "♩", "\uecb7": ".", "\ue551": "‿"}
)


def write(song: Song) -> Written:
    score = lead_sheet(_with_opening_chords(with_form(song)))
    # Verovio would set the opening tempo and feel between the chords and the staff.
    first_bar = score.findall("part/measure")[0]
    for kind in ("metronome", "words"):
        for direction in first_bar.findall(f"direction/direction-type/{kind}/../..")[:1]:
            first_bar.remove(direction)
    facts = [tempo_text(song, song.tempos[0])]
    facts += [song.feel.capitalize()] if song.feel and song.feel is not Feel.STRAIGHT else []
    unsung = [one_line(line.text) for line in song.lines if line.words and not line.sung]
    data = typeset(song, "lead_sheet", facts, systems=_engrave(score), unsung=unsung)
    return Written(data, sheet_notices(song, "stand only in the text under the music"))


def _with_opening_chords(song: Song) -> Song:
    """Each section names the chord that is sounding, since a player may start from it."""
    starts = [section.start_tick for section in song.sections if section.start_tick is not None]
    opening = [chord for tick in starts for chord in chords_between(song, tick, tick + 1)]
    chords = {chord.start_tick: chord for chord in (*opening, *song.chords)}
    return replace(song, chords=tuple(chords[tick] for tick in sorted(chords)))


def _take_names(score: Element) -> dict[str, str]:
    """Takes out the section names, by the id of their bar, which starts a system.

    Verovio would set them among the chords.
    """
    names: dict[str, str] = {}
    for measure in score.iter("measure"):
        if marks := measure.findall("direction/direction-type/rehearsal/../.."):
            bar = measure.attrib["id"] = _BAR_ID + measure.attrib["number"]
            names[bar] = ", ".join(mark.findtext(".//rehearsal", "") for mark in marks)
            measure[:] = [child for child in measure if child not in marks]
    return names


def _engrave(score: Element) -> list[tuple[str, str]]:
    """Each system as SVG, after the name of the section that it starts, if any."""
    if (bar_count := len(score.findall("part[1]/measure"))) > _MAX_BARS:
        raise SongError(f"It runs past the limit of {_MAX_BARS:,} bars for a PDF. Export MusicXML.")
    for harmony in score.iter("harmony"):
        _as_typed(harmony)
    names = _take_names(score)
    _add_slashes(score.findall("part")[0])
    verovio.enableLog(verovio.LOG_OFF)
    engraver = verovio.toolkit(False)
    # The default path is set for the importing thread only.
    engraver.setResourcePath(str(files("verovio") / "data"))
    engraver.setOptions(_ENGRAVING | {"breaks": "none"})
    mei = engraver.getMEI() if engraver.loadData(tostring(score, "unicode")) else ""
    engraver.setOptions(_ENGRAVING)
    if not engraver.loadData(mei := _flattened(mei)):
        raise SongError("The score could not be engraved. Export MusicXML and print that.")
    _even_out(engraver, mei, list(names), bar_count)
    headings = {engraver.getPageWithElement(bar): name for bar, name in names.items()}
    pages = range(1, engraver.getPageCount() + 1)
    return [(headings.get(page, ""), _restyled(engraver.renderToSVG(page))) for page in pages]


def _even_out(engraver: verovio.toolkit, mei: str, openings: list[str], bar_count: int) -> None:
    """Loads the score again, with each section's bars shared equally among its systems.

    Verovio fills each system in turn, which can leave one bar alone on the next. So can an equal
    share that does not fit, and then the section is shared among more systems.
    """
    firsts = [1, *(int(bar.removeprefix(_BAR_ID)) for bar in openings), bar_count + 1]
    planned: list[int] = []
    for _ in range(_MOST_LAYOUTS):
        systems = [1, *map(engraver.getPageWithElement, openings), engraver.getPageCount() + 1]
        if systems == planned:
            return
        planned = systems
        spans = zip(pairwise(firsts), pairwise(systems), strict=True)
        breaks = {
            first - (first - stop) * step // (last - system)
            for (first, stop), (system, last) in spans
            for step in range(1, last - system)
        }
        engraver.loadData(_broken(mei, breaks))


def _broken(mei: str, bars: set[int]) -> str:
    """With a new system at each of these bars."""
    return _MEASURE.sub(lambda bar: "<sb/>" * (int(bar[1]) in bars) + bar[0], mei)


def _add_slashes(lead: Element) -> None:
    """Where the singer rests for a bar, the band is shown a slash for each beat."""
    step, octave = _MIDDLE_LINES[lead.findtext(".//clef/sign", "G")]
    octave += int(lead.findtext(".//clef-octave-change", "0"))
    dotted = False
    for measure in lead:
        if (time := measure.find("attributes/time")) is not None:
            dotted = Meter(*(int(part.text or 4) for part in time)).beat_ticks == _DOTTED_TICKS
        for rest in measure.findall("note/rest[@measure]/.."):
            place, length = list(measure).index(rest), int(rest.findtext("duration", "0"))
            slash, beat = Element("note"), _DOTTED_TICKS if dotted else TICKS_PER_QUARTER
            pitch = add(slash, "pitch")
            add(pitch, "step", step)
            add(pitch, "octave", octave)
            for tag, text in (("duration", beat), ("voice", 1), ("type", "quarter")):
                add(slash, tag, text)
            slash.extend([Element("dot")] * dotted)
            add(slash, "stem", "none")
            add(slash, "notehead", "slash")
            if length % beat == 0:
                measure[place : place + 1] = [slash] * (length // beat)


def _flattened(mei: str) -> str:
    """Verovio's own form of the score, mended where it would ignore a system break by a repeat.

    `optimize` leaves out a harmony voice's staff where it is silent.
    """
    head, _, rest = mei.partition("<section")
    body, _, tail = rest.partition(">")[2].rpartition("</section>")
    body = re.sub(r"</?section\b[^>]*>|<expansion[^>]*>", "", body)
    body = re.sub(r"</ending>\s*(<sb[^>]*>)", r"\1</ending>", body)
    return f"{head.replace('<scoreDef', _OPTIMIZED, 1)}<section>{body}</section>{tail}"


def _as_typed(harmony: Element) -> None:
    """Verovio prints hidden degrees after a chord's text, and lets neighbouring chords touch."""
    for degree in harmony.findall("degree"):
        harmony.remove(degree)
    for kind in harmony.findall("kind[@text]"):
        text = with_signs(kind.attrib["text"])
        kind.attrib["text"] = text + 2 * NO_BREAK_SPACE * (harmony.find("bass") is None)


def _restyled(svg: str) -> str:
    """Sets the text in our font, whose flats and sharps need no enlarging."""
    svg = re.sub(r'font-size="\d+px"(?=>[\uea64-\uea66]<)', 'font-size="420px"', svg)
    return re.sub('font-family="[^"]*"', f'font-family="{_FONT}"', svg).translate(_SIGNS)
