from dataclasses import replace

import pytest

from songstudio.analysis import wording
from songstudio.engine.options import MelodyOptions
from songstudio.engine.words.outline import outline
from songstudio.song import Author, SectionKind, SongError
from tests.editing.songs import sung, tune
from tests.engine.words.tunes import CHORUS, asking, texts, unmarked

MELODY = MelodyOptions(seed=1)


def words_of(section):
    return [" ".join(wording(line)) for line in section.lines]


def test_a_title_becomes_a_song_whose_chorus_opens_with_it(engine):
    page = outline("Last Bus To Memphis (demo)", "Intro, verse 1, chorus - verse 2, chorus")
    drafts = list(engine.song_drafts(page, MELODY, asking()))
    song = drafts[-1].song
    intro, verse, chorus, second_verse, second_chorus = song.sections
    assert intro.bars and not intro.lines and song.chords[0].start_tick == 0
    assert chorus.lines[0].text == "Last bus to Memphis,"
    assert words_of(chorus) == words_of(second_chorus)
    hook = len(chorus.lines[0].notes)
    assert tune(song, 2)[0][:hook] == tune(song, 4)[0][:hook]
    assert not set(words_of(verse)) & set(words_of(second_verse))
    assert all(line.sung and line.notes_by is Author.ENGINE for line in song.lines)
    assert drafts[0].song.notes == song.notes
    early = next(draft for draft in drafts if draft.lines_done == len(verse.lines))
    assert words_of(early.song.sections[1]) == words_of(verse)
    assert not any(line.words for line in early.song.sections[3].lines)


def test_a_song_without_a_title_takes_one_from_its_chorus(engine):
    song = engine.write_song(outline(form="chorus"), MELODY, asking(theme="rain"))
    assert song.title and song.lines[0].text.startswith(song.title)
    assert song.desk.theme == "rain"


@pytest.mark.parametrize("form", ["chorus", "verse"])
def test_a_short_title_is_sung_within_a_line(engine, form):
    song = engine.write_song(outline("Jolene's", form), MELODY, asking())
    assert any("jolene's" in wording(line) and len(line.words) > 1 for line in song.lines)


@pytest.mark.parametrize(("title", "hooked"), [("Paper Moon", True), ("Track 1", False)])
def test_the_title_of_a_tune_is_the_hook_of_its_chorus(engine, title, hooked):
    song = engine.words.phrased(replace(unmarked(CHORUS), title=title))
    chorus = replace(song.sections[0], name="Chorus", kind=SectionKind.CHORUS)
    song = engine.words.write(song.with_sections([chorus]), asking(theme="the sea"))
    assert (title.lower() in " ".join(texts(song)).lower()) == hooked


@pytest.mark.parametrize(
    ("title", "form", "message"),
    [
        ("Rain", "verse chrous", "“chrous” is not a kind of section"),
        ("Rain", "intro solo", "nothing to sing"),
        ("Rain", " ,", "from 1 to 24"),
        ("Rain", "verse " * 25, "from 1 to 24"),
        ("?!", "verse", "has to be sung"),
        ("さくら", "verse", "has to be sung"),
        ("and then " * 8, "verse", "at most 14 syllables"),
        ("Holy Shit", "verse", "profanity"),
    ],
)
def test_a_form_or_title_that_cannot_be_used_is_named(engine, title, form, message):
    with pytest.raises(SongError, match=message):
        engine.write_song(outline(title, form), MELODY, asking())


def test_a_song_is_never_written_over_the_writers_own(engine):
    with pytest.raises(SongError, match="has words or notes already"):
        engine.write_song(sung(), MELODY, asking())


def test_the_usual_form_opens_and_closes_with_the_band():
    first, *_, last = outline("Rain").sections
    assert (first.kind, last.kind) == (SectionKind.INTRO, SectionKind.OUTRO)
