"""The Chords panel, and starting a song from chords, with the real engine."""

from songstudio.editing.chords import progression, set_chord
from songstudio.song import Line, Note, Section, Song
from tests.editing.songs import BEAT, LINE_TICKS, tune, whole


def test_the_palette_takes_and_the_capo(launch):
    writer = launch(whole())
    panel, transport = writer.window.chords, writer.window.transport
    writer.click(writer.button("Chords panel"))
    writer.click(writer.block(1))
    assert (panel.heading.text(), panel.progression.text()) == ("Chorus 1", "F F F G G G")
    writer.click(writer.button("Chord Dm"))
    assert {pitch % 12 for pitch in transport.player.previews[-1]} == {2, 5, 9}
    assert (writer.song, panel.shape.frets) == (whole(), (None, None, 0, 2, 3, 1))
    writer.click(writer.button("Use chord"))
    writer.double_click(writer.button("Chord Em"))
    assert progression(writer.song, 3)[:3] == ["Dm", "Em", "Em"]
    assert transport.cursor_tick == 2 * LINE_TICKS + 8 * BEAT
    writer.wait(lambda: all(chip.symbol for chip in panel.likely.chips))

    panel.capo.setValue(2)
    assert (writer.song.capo, panel.shape_name.text()) == (2, "Em, as Dm")

    before = writer.song
    writer.click(writer.button("Get chord takes"))
    writer.wait_for_engine()
    writer.click(writer.button("Take 1"))
    heard, start = transport.player.plays[-1][:2]
    assert (start, writer.song) == (2 * LINE_TICKS, before)
    writer.click(writer.button("Keep take 1"))
    assert writer.song.chords == heard.chords != before.chords
    assert (tune(writer.song, 3), tune(writer.song, 0)) == (tune(writer.song, 1), tune(before, 0))
    assert writer.song.notes == before.notes


def test_a_song_starts_from_a_loop_of_numbers_and_write_gives_it_a_tune(launch):
    writer = launch()
    writer.choose(writer.window.song_bar.key, "G major")
    writer.click(writer.button("Start with chords"))
    writer.type("1 5 6m 4\n")
    assert [chord.symbol for chord in writer.song.chords] == ["G", "D", "Em", "C"] * 2
    writer.press("Ctrl+Return")
    writer.wait_for_engine()
    assert progression(writer.song, 0)[:4] == ["G", "D", "Em", "C"]
    assert len(writer.song.notes) > 8
    assert "Here is a tune" in writer.notice
    first = writer.song.lines[0].notes
    writer.press("Ctrl+T")
    writer.wait_for_engine()
    writer.press("Ctrl+K")
    assert writer.song.lines[0].notes != first
    topline = writer.song.notes
    writer.window.preferences.set("lyrics/offered", True)
    writer.go_to_end_of(0)
    writer.type("Oh")
    writer.press("Ctrl+Return")
    writer.wait(lambda: not writer.window.jobs.current)
    assert all(line.sung for line in writer.song.lines), writer.notice
    assert (writer.song.lines[0].words[0].text, writer.song.notes) == ("Oh", topline)


def test_what_is_not_a_chord_is_named_and_changes_nothing(writer):
    writer.click(writer.button("Chords panel"))
    before = writer.song
    writer.window.chords.progression.setFocus()
    writer.type("C Q F\n")
    assert ("'Q'" in writer.notice or "“Q”" in writer.notice, writer.song) == (True, before)


def test_the_palette_is_in_the_key_of_the_chords_while_the_key_says_auto(launch):
    writer = launch()
    writer.click(writer.button("Start with chords"))
    writer.type("D A Bm G\n")
    assert [chip.symbol for chip in writer.window.chords.in_key.chips[:3]] == ["D", "Em", "F#m"]
    assert writer.song.key is None


def test_numbers_count_from_the_palettes_key_and_settle_it(launch):
    writer = launch()
    writer.click(writer.button("Start with chords"))
    writer.type("D A Bm G\n")
    for numbers, chords in (("6m 4 1 5", "Bm G D A"), ("I IV", "D G")):
        assert writer.window.chord_commands.fill(numbers)
        assert progression(writer.song, 0)[: len(chords.split())] == chords.split()
    writer.choose(writer.window.song_bar.key, "E major")
    assert progression(writer.song, 0)[:2] == ["E", "A"]


def test_a_number_over_a_drawn_tune_counts_from_the_tunes_key():
    notes = tuple(Note(BEAT * n, BEAT, pitch) for n, pitch in enumerate([64, 68, 71, 69, 66, 64]))
    song = set_chord(Song((Section("", (Line(notes=notes),)),)), 0, "vi")
    assert (str(song.key), song.chords[0].symbol) == ("E major", "C#m")


def test_the_palette_stays_in_its_key_while_chords_are_taken_from_it(launch):
    writer = launch()
    writer.click(writer.button("Chords panel"))
    for symbol in ("C", "F"):
        writer.double_click(writer.button(f"Chord {symbol}"))
    assert [chord.symbol for chord in writer.song.chords] == ["C", "F"]
    assert writer.window.chords.in_key.chips[0].symbol == "C"
