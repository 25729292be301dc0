"""Edits to a song's form. A section is named by its index, and takes all that is in its bars."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from songstudio.analysis import fit_sections, infer_form, line_sources, place_instrumentals, wording
from songstudio.analysis.repeats import counterparts
from songstudio.editing.chords import (
    borrow_chords,
    chords_in,
    fill_section,
    loop_chords,
    with_chords_in,
    with_last_bar_of,
)
from songstudio.editing.following import following
from songstudio.editing.keys import change_key, key_interval
from songstudio.editing.lookup import last_tick, line_frames, section_of
from songstudio.editing.phrase import clipped, transposed_line
from songstudio.editing.reorder import reordered
from songstudio.editing.retuning import sung_to
from songstudio.song import (
    Chord,
    Repeat,
    Section,
    SectionKind,
    Song,
    SongError,
    Tempo,
    bars_later,
    count_bars,
)
from songstudio.song.chords import transposed
from songstudio.song.moving import insert_bars, remove_bars, with_parts_looped
from songstudio.text import section_kind

MOST_BARS = 999
SUNG_KINDS = (SectionKind.VERSE, SectionKind.PRE_CHORUS, SectionKind.CHORUS, SectionKind.BRIDGE)
_FIRST_BARS = 8


def section_names(song: Song) -> list[str]:
    """What each section is called: its heading, or else its kind. Namesakes are numbered."""
    names = [
        s.name or ("Section" if s.kind is SectionKind.OTHER else s.kind.title())
        for s in song.sections
    ]
    totals, seen = Counter(names), Counter[str]()
    for index, name in enumerate(names):
        seen[name] += 1
        if totals[name] > 1 and not name[-1].isdigit():
            names[index] = f"{name} {seen[name]}"
    return names


def line_name(song: Song, number: int) -> str:
    """Such as "Chorus 2, line 3"."""
    index = section_of(song, number)
    return f"{section_names(song)[index]}, line {number - song.section_lines[index].start + 1}"


def move(song: Song, index: int, to: int) -> Song:
    sections = list(song.sections)
    sections.insert(to, sections.pop(index))
    return reordered(song, sections) if to != index else song


def duplicate(song: Song, index: int, to: int | None = None) -> Song:
    """The copy follows the original, and goes straight after it unless `to` says where."""
    section, sections = song.sections[index], list(song.sections)
    link = Repeat(section.id, words=True)
    copy = replace(section, id=_new_id(song), name=_next_name(song, section.name), repeats=link)
    sections.insert(index + 1 if to is None else to, copy)
    return reordered(song, sections)


def delete(song: Song, index: int) -> Song:
    return reordered(song, song.sections[:index] + song.sections[index + 1 :])


def add(song: Song, kind: SectionKind, at: int, instrumental: bool = False) -> Song:
    """An instrumental gets bars, a chorus repeats the one there is, and others await words."""
    earlier = [i for i, s in enumerate(song.sections) if s.kind is kind and s.lines]
    if earlier and not instrumental and kind in (SectionKind.PRE_CHORUS, SectionKind.CHORUS):
        return duplicate(song, earlier[0], at)
    name = "Instrumental" if kind is SectionKind.OTHER else kind.title()
    if earlier and kind is SectionKind.VERSE:
        name = f"{name} {len(earlier) + 1}"
    section = Section(name, kind=kind, bars=4 * (instrumental and kind is SectionKind.OTHER))
    song = infer_form(song.with_sections((*song.sections[:at], section, *song.sections[at:])))
    return with_instrumentals(song) if instrumental else song


def with_a_section(song: Song) -> Song:
    """A song that has no sections gets a verse, long enough for any chords that it has."""
    if song.sections:
        return song
    bars = max(_FIRST_BARS, -(-count_bars(song.meters, 0, last_tick(song)) // 4) * 4)
    return infer_form(replace(song, sections=(Section("Verse", start_tick=0, bars=bars),)))


def with_progression(song: Song, index: int, bars: Sequence[str]) -> Song:
    """Fills a section with a loop. One that has no lines grows to hold all of it."""
    section = song.sections[index]
    if not bars:
        raise SongError("Type some chords, such as C G Am F.")
    if not section.lines and (section.start_tick is None or len(bars) > section.bars):
        song = resize(
            song, index, len(bars) * (1 if section.instrumental else -(-_FIRST_BARS // len(bars)))
        )
    return fill_section(song, index, bars)


def with_instrumentals(song: Song) -> Song:
    """Gives bars to instrumentals that lack them, and chords from the song to those bars."""
    waiting = [i for i, s in enumerate(song.sections) if s.instrumental and s.start_tick is None]
    song = place_instrumentals(song)
    for index in waiting:
        song = borrow_chords(song, index)
    return song


def resize(song: Song, index: int, bars: int) -> Song:
    """Adds or removes bars at a section's end. It gets no shorter than its notes allow.

    An outro for the band alone still closes as it did, unless imported parts play it.
    """
    resized, section = _resized(song, index, bars), song.sections[index]
    was, span = song.span(section), resized.span(resized.sections[index])
    chords_only = not section.has_notes and all(part.sung for part in song.parts)
    if was and span and span != was and section.kind is SectionKind.OUTRO and chords_only:
        return with_last_bar_of(resized, span, song, was)
    return resized


def _resized(song: Song, index: int, bars: int) -> Song:
    section, bars = song.sections[index], max(1, min(bars, MOST_BARS))
    if not (span := song.span(section)):
        if section.lines:
            raise SongError("These words have no bars yet. Press Write first.")
        return with_instrumentals(_with(song, index, replace(section, bars=bars)))
    next_line = song.section_lines[index].stop
    if bars > section.bars:
        longer = fit_sections(insert_bars(song, span[1], bars - section.bars, next_line))
        stop = bars_later(longer.meters, span[0], bars)
        longer = with_parts_looped(longer, span, (span[1], stop))
        return longer if section.has_notes else loop_chords(longer, span, (span[1], stop))
    sung_until = section.notes[-1].start_tick + 1 if section.has_notes else span[0]
    for count in range(max(bars, count_bars(song.meters, span[0], sung_until)), section.bars):
        with suppress(SongError):  # the next section's pickup needs its room too
            cut = bars_later(song.meters, span[0], count)
            return fit_sections(remove_bars(song, cut, span[1], next_line))
    return song


def why_no_shorter(section: Section) -> str:
    """What to say when `resize` has stopped short."""
    if section.bars == 1:
        return "A section needs at least one bar. Delete it instead."
    if section.has_notes:
        return "Its last bar has notes in it. Move or delete them first."
    return "The next section's pickup needs that bar."


def rename(song: Song, index: int, name: str) -> Song:
    name = " ".join(re.sub(r"[\[\]]", " ", name).split())
    return infer_form(_with(song, index, renamed(song.sections[index], name)))


def renamed(section: Section, name: str) -> Section:
    """A new heading that names another kind gives the section that kind."""
    kind = section_kind(name)
    same = kind in (SectionKind.OTHER, section_kind(section.name))
    return replace(section, name=name, kind=section.kind if same else kind)


def set_kind(song: Song, index: int, kind: SectionKind) -> Song:
    """A heading that named the old kind now names the new."""
    section = song.sections[index]
    stale = kind is not SectionKind.OTHER and section_kind(section.name) not in (
        kind,
        SectionKind.OTHER,
    )
    name = kind.title() if stale else section.name
    return _with(song, index, replace(section, name=name, kind=kind, corrected=True))


def tempo_of(song: Song, index: int) -> float:
    """The tempo at which a section opens."""
    tick = song.sections[index].start_tick or 0
    return [tempo.bpm for tempo in song.tempos if tempo.start_tick <= tick][-1]


def set_tempo(song: Song, index: int, bpm: float) -> Song:
    """Sets the tempo from a section until the next change."""
    if (tick := song.sections[index].start_tick) is None:
        raise SongError("This section has no bars yet. Press Write first.")
    tick *= index > 0
    tempos = [tempo for tempo in song.tempos if tempo.start_tick < tick]
    if not tempos or tempos[-1].bpm != bpm:
        tempos.append(Tempo(bpm, tick))
    return replace(song, tempos=(*tempos, *(t for t in song.tempos if t.start_tick > tick)))


def make_own(song: Song, index: int) -> Song:
    """Unlinks a section. Any that repeated it go on following each other."""
    own = replace(song.sections[index], repeats=None, corrected=True)
    # It is away while its repeats find a new source, and keeps its id, which saved takes go by.
    return _with(_with(song, index, replace(own, id=_new_id(song))), index, own)


def sing_to(song: Song, index: int, other: int) -> Song:
    """Links a section to another, and sets its words to that one's tune, bars and chords.

    It keeps its own key and tempo.
    """
    if any(line.locked for line in song.sections[index].lines):
        raise SongError("This section has locked lines. Unlock them to give it another tune.")
    song = make_own(song, index)
    section, source = song.sections[index], song.sections[other]
    same_words = [*map(wording, section.lines)] == [*map(wording, source.lines)]
    section = replace(section, repeats=Repeat(source.id, same_words or not section.lines))
    if not source.has_notes:
        return _with(song, index, section)
    pairs = counterparts(song, song.section_lines[index], song.section_lines[other])
    lines = [
        replace(sung_to(song.lines[ours], song.lines[theirs]), own=song.lines[theirs].own)
        for ours, theirs in pairs.items()
    ]
    section = replace(section, lines=tuple(lines) or source.lines)
    sung = reordered(song, (*song.sections[:index], section, *song.sections[index + 1 :]))
    if section.start_tick is None or source.start_tick is None:
        return sung
    if semitones := key_interval(song, source.start_tick, section.start_tick):
        sung = change_key(sung, index, semitones, to_the_end=False)
    if (bpm := tempo_of(song, index)) == tempo_of(sung, index):
        return sung
    later = [i for i, s in enumerate(sung.sections) if i > index and s.start_tick is not None]
    sung = set_tempo(sung, index, bpm)
    return set_tempo(sung, later[0], tempo_of(song, later[0])) if later else sung


def sing_line_to(song: Song, number: int, other: int) -> Song:
    """Makes a line its own, with the tune and chords of its counterpart in another section."""
    if song.lines[number].locked:
        raise SongError("This line is locked. Unlock it to give it another tune.")
    ours = song.section_lines[section_of(song, number)]
    leader, frames = counterparts(song, ours, song.section_lines[other])[number], line_frames(song)
    if number not in frames or leader not in frames:
        raise SongError("Both lines need a tune first. Press Write.")
    (start, stop), lent = frames[number], frames[leader]
    by_ticks, semitones = start - lent[0], key_interval(song, lent[0], start)
    tune = transposed_line(song.lines[leader].moved(by_ticks), semitones)
    chords = [
        Chord(
            c.start_tick + by_ticks, transposed(c.symbol, semitones, song.key_at(start)), c.locked
        )
        for c in chords_in(song, lent)
    ]
    if (end := lent[1] + by_ticks) > stop:
        song = insert_bars(song, stop, count_bars(song.meters, stop, end), number + 1)
    lines = list(song.lines)
    lines[number] = replace(sung_to(lines[number], tune), own=True)
    try:
        song = song.with_lines(dict(enumerate(clipped(lines))))
    except SongError as error:
        raise SongError("That tune would run into the line beside this one.") from error
    return with_chords_in(song, (start, end), chords)


def with_copies_sung(song: Song, copied: Collection[int], known: Collection[int]) -> Song:
    """Sings each section whose id is not `known` to the `copied` one that has the same words."""
    sources = {
        tuple(map(wording, section.lines)): index
        for index, section in enumerate(song.sections)
        if section.id in copied and section.has_notes
    }
    for index, section in enumerate(song.sections):
        source = sources.get(tuple(map(wording, section.lines)))
        if source is not None and section.id not in known and not section.has_notes:
            song = sing_to(song, index, source)
    return song


def set_own(song: Song, number: int, own: bool) -> Song:
    """Unlinks a line or links it again, which gives it the shared tune."""
    song = song.with_lines({number: replace(song.lines[number], own=own)})
    sources = line_sources(song)
    leader = sources.get(number, next((n for n in sources if sources[n] == number), None))
    return song if leader is None else following(song, number, leader)


def _with(song: Song, index: int, section: Section) -> Song:
    return song.with_sections((*song.sections[:index], section, *song.sections[index + 1 :]))


def _new_id(song: Song) -> int:
    return max(section.id for section in song.sections) + 1


def _next_name(song: Song, name: str) -> str:
    """After "Verse 1" comes the first "Verse n" that the song lacks."""
    stem, taken = name.rstrip("0123456789"), {section.name for section in song.sections}
    numbered = (f"{stem}{number}" for number in range(2, len(taken) + 3))
    return name if stem == name else next(each for each in numbered if each not in taken)
