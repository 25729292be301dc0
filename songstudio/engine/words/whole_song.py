"""A whole song from a title: a tune and chords for its form, the title as the hook, then words."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol

from songstudio.engine.options import Draft, MelodyOptions
from songstudio.engine.runtime import Lines
from songstudio.engine.words.api import LyricWriter
from songstudio.engine.words.including import hook_words
from songstudio.engine.words.lexicon import load_lexicon
from songstudio.engine.words.options import MAX_INCLUDED, LyricOptions
from songstudio.engine.words.outline import check_title, with_outline
from songstudio.engine.words.spelling import marked, spelt
from songstudio.song import Line, SectionKind, Song, SongError

_SHORTEST_LINE = 3  # syllables; a shorter title is sung as part of a line


class _Engine(Protocol):
    @property
    def words(self) -> LyricWriter: ...

    def toplines(self, song: Song, options: MelodyOptions, count: int) -> Iterator[Song]: ...

    def write(self, song: Song, options: MelodyOptions, lines: Lines) -> Song: ...


def drafts(
    engine: _Engine, song: Song, melody: MelodyOptions, words: LyricOptions
) -> Iterator[Draft]:
    """The first draft has the whole tune. Each later one has more words, from the top."""
    if any(line.words or line.notes for line in song.lines):
        raise SongError("This song has words or notes already. Start from an empty page.")
    check_title(song.title, words.profanity)
    song = with_outline(song)
    song = replace(song, desk=replace(song.desk, theme=words.theme.strip() or song.desk.theme))
    song = next(engine.toplines(song, melody, count=1))
    song = _with_hook(engine, song, melody, words.profanity)
    # A short title goes in the chorus if there is one, and is asked for in case there is none.
    hook = " ".join(word.text for word in hook_words(song.title, load_lexicon(), words.profanity))
    wanted = (*words.include[: MAX_INCLUDED - 1], hook) if hook else words.include
    for draft in engine.words.drafts(song, replace(words, fill=True, only=(), include=wanted)):
        last = draft.lines_done == draft.lines_total
        yield replace(draft, song=_finished(draft.song)) if last else draft


def _with_hook(engine: _Engine, song: Song, melody: MelodyOptions, profanity: bool) -> Song:
    """The title opens each chorus, or else closes each section, on a tune that is made for it."""
    hook = hook_words(song.title, load_lexicon(), profanity)
    if sum(len(word.syllables) for word in hook) < _SHORTEST_LINE:
        return song
    hook = spelt([word.text for word in hook], [None] * len(hook), "")
    numbers = _hook_lines(song)
    if hook[-1].text[-1].isalnum():
        hook = (*hook[:-1], marked(hook[-1], "," if _has_chorus(song) else "."))
    song = song.with_lines({n: Line(hook, song.lines[n].notes) for n in numbers})
    return engine.write(song, MelodyOptions(adventure=melody.adventure, seed=melody.seed), numbers)


def _has_chorus(song: Song) -> bool:
    return any(section.kind is SectionKind.CHORUS for section in song.sections)


def _hook_lines(song: Song) -> list[int]:
    sung = [pair for pair in zip(song.sections, song.section_lines, strict=True) if pair[1]]
    if _has_chorus(song):
        return [own[0] for section, own in sung if section.kind is SectionKind.CHORUS]
    return [own[-1] for section, own in sung if section.kind is sung[0][0].kind]


def _finished(song: Song) -> Song:
    """The notes count as written for the words that they now have. A song needs a title."""
    song = song.with_lines({n: line.by_engine() for n, line in enumerate(song.lines)})
    title = song.title.strip() or song.lines[_hook_lines(song)[0]].text.rstrip(",.")
    return replace(song, title=title)
