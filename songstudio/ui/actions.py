"""Every command, as data: its menu, keys, icon and what it calls."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from songstudio.editing import arrange
from songstudio.ui.takes import TAKE_COUNT

if TYPE_CHECKING:
    from songstudio.ui.window import MainWindow


@dataclass(frozen=True)
class Command:
    """`keys` are separated by spaces. A `toggle` is called with its new state."""

    text: str
    run: Callable[..., object]
    keys: str = ""
    tip: str = ""
    icon: str = ""
    toggle: bool = False
    on_notes: bool = False  # its keys work only in the roll and the link view


def commands(w: "MainWindow") -> dict[str, list[Command | str | None]]:
    """The menus. None is a separator, and a string is a submenu that the window fills."""
    session, files, composer, transport = w.session, w.files, w.composer, w.transport
    notes, view, words = w.roll.commands, w.roll.view, w.word_commands
    on_notes = partial(Command, on_notes=True)

    def delete_lines() -> None:
        session.edit(
            "Delete Lines", lambda song: arrange.delete_lines(song, session.selection.lines)
        )

    def toggle_lock() -> None:
        lines = session.selection.lines
        lock = not all(session.song.lines[number].locked for number in lines)
        session.edit(
            "Lock" if lock else "Unlock", lambda song: arrange.set_locked(song, lines, lock)
        )

    def edit_syllable() -> None:
        if session.selection.ticks:
            w.roll.roll.edit_syllable(min(session.selection.ticks))

    def play_or_stop() -> None:
        w.recorder.stop() if w.recorder.recording else transport.toggle()

    def write() -> None:
        only_a_tune = session.song.notes and not any(line.words for line in session.song.lines)
        words.write() if only_a_tune else composer.write()

    def rewind() -> None:
        transport.place_cursor(0)
        view.scroll_to(0, view.top_px)

    def set_tool(drawing: bool) -> None:
        w.roll.roll.drawing = drawing
        w.menus.actions["Select Tool"].setChecked(not drawing)
        w.menus.actions["Draw Tool"].setChecked(drawing)

    def transpose_song(semitones: int) -> None:
        session.edit("Transpose Song", lambda song: arrange.transpose(song, semitones))

    return {
        "&File": [
            Command("&New", files.new, "Ctrl+N"),
            Command("&Open…", files.choose_and_open, "Ctrl+O"),
            "Open &Recent",
            Command("Open the E&xample", w.open_example),
            None,
            Command("&Save", files.save, "Ctrl+S"),
            Command("Save &As…", files.save_as, "Ctrl+Shift+S"),
            Command("&Export…", files.export, "Ctrl+E"),
            None,
            Command("&Quit", w.close, "Ctrl+Q"),
        ],
        "&Edit": [
            Command("&Undo", session.undo, "Ctrl+Z"),
            Command("&Redo", session.redo, "Ctrl+Shift+Z Ctrl+Y"),
            None,
            Command("Cu&t", w.text_or("cut", notes.cut), "Ctrl+X"),
            Command("&Copy", w.text_or("copy", notes.copy), "Ctrl+C"),
            Command("&Paste", w.text_or("paste", notes.paste), "Ctrl+V"),
            on_notes("D&uplicate", notes.duplicate, "Ctrl+D"),
            on_notes("&Delete", notes.delete, "Del Backspace"),
            None,
            Command("Select &All", w.text_or("selectAll", notes.select_all), "Ctrl+A"),
            on_notes("Select Next Note", partial(notes.step, 1), "Right"),
            on_notes("Select Previous Note", partial(notes.step, -1), "Left"),
            Command("Cancel or Deselect", w.escape, "Esc"),
        ],
        "&Notes": [
            on_notes(
                "Select Tool",
                lambda _: set_tool(False),
                "V",
                "Select and move notes",
                "select",
                True,
            ),
            on_notes("Draw Tool", lambda _: set_tool(True), "D", "Draw notes", "draw", True),
            None,
            on_notes("&Split", notes.split, "S", "Split notes at the cursor, or in half", "split"),
            on_notes("&Merge", notes.merge, "M", "Merge the selected notes", "merge"),
            on_notes(
                "&Quantise", notes.quantise, "Q", "Snap the selected notes to the grid", "quantise"
            ),
            None,
            on_notes("Up a Semitone", partial(notes.transpose, 1), "Up"),
            on_notes("Down a Semitone", partial(notes.transpose, -1), "Down"),
            on_notes("Up an Octave", partial(notes.transpose, 12), "Ctrl+Up Shift+Up"),
            on_notes("Down an Octave", partial(notes.transpose, -12), "Ctrl+Down Shift+Down"),
            on_notes("Nudge Earlier", partial(notes.nudge, -1), "Ctrl+Left"),
            on_notes("Nudge Later", partial(notes.nudge, 1), "Ctrl+Right"),
            on_notes("Shorten", partial(notes.stretch, -1), "Shift+Left"),
            on_notes("Lengthen", partial(notes.stretch, 1), "Shift+Right"),
            None,
            Command(
                "Type a &Chord", lambda: w.roll.chords.edit_chord(transport.cursor_tick), "Ctrl+H"
            ),
            Command("&Insert Bar at Cursor", notes.insert_bar),
            Command("&Remove Empty Bar at Cursor", notes.remove_bar),
        ],
        "&Words": [
            Command(
                "&Write Words",
                words.write,
                "Ctrl+Shift+Return Ctrl+Shift+Enter",
                "Write words for the notes that have none, or else offer takes",
            ),
            Command(
                "Word Ta&kes",
                words.ask_for_takes,
                "Ctrl+Shift+T",
                "See other words for the selected lines or words",
            ),
            Command(
                "&Make the Line Fit",
                words.mend,
                "Ctrl+Shift+F",
                "Suggest small changes that fit this line to its notes",
            ),
            Command("&Lock or Unlock Words", words.toggle_locks, "Ctrl+Shift+K"),
            None,
            Command("Split the Tune into L&ines", words.split_phrases),
            on_notes("Start a Line &Here", words.start_line, "B"),
            on_notes("&Join to the Line Before", words.join_lines, "J"),
            None,
            on_notes("&Edit Syllable", edit_syllable, "Return Enter F2"),
            on_notes("Shift Words Earlier", partial(notes.shift_words, -1), "Ctrl+Shift+Left"),
            on_notes("Shift Words Later", partial(notes.shift_words, 1), "Ctrl+Shift+Right"),
            Command("&Split and Pronunciation…", w.lyrics.respell, "Ctrl+I"),
            None,
            Command(
                "&Re-align",
                composer.realign,
                "Ctrl+Shift+A",
                "Match syllables to notes again, around the pins",
            ),
            Command(
                "&Unpin", w.alignment.unpin, tip="Free every pinned syllable of the selected lines"
            ),
            Command("&Fit Words to This Tune", composer.fit),
            Command("Fit Words to a &Tune from a File…", lambda: files.choose_tune(composer.fit)),
        ],
        "&Song": [
            Command(
                "&Write",
                write,
                "Ctrl+Return Ctrl+Enter",
                "Write notes for the lines that need them, or else offer takes",
            ),
            Command(
                "&Get Takes",
                lambda: composer.ask_for_takes(w.takes.lines),
                "Ctrl+T",
                "Hear other tunes for these lines",
            ),
            *(
                Command(f"Hear Take &{i + 1}", partial(composer.takes.hear, i), f"Ctrl+{i + 1}")
                for i in range(TAKE_COUNT)
            ),
            Command("&Keep Take", composer.takes.keep, "Ctrl+K"),
            None,
            Command("&Rewrite Lines", composer.rewrite, "Ctrl+R"),
            Command("&Lock or Unlock Lines", toggle_lock, "Ctrl+L"),
            Command("&Delete Lines", delete_lines),
            None,
            Command("New &Chords", composer.harmonize),
            Command("Transpose Song Up", partial(transpose_song, 1)),
            Command("Transpose Song Down", partial(transpose_song, -1)),
            Command("Clear &Melody", lambda: session.edit("Clear Melody", arrange.clear_melody)),
            None,
            Command("Choose a Song M&odel…", w.song_model.choose),
            Command("Use the &Bundled Song Model", w.song_model.use_bundled),
        ],
        "&Play": [
            Command("&Play", play_or_stop, "Space F5", "Play from the cursor, or stop", "play"),
            Command("Go to &Start", rewind, "Home", "Go to the start", "rewind"),
            Command(
                "&Loop",
                transport.loop_selection,
                "Ctrl+Shift+L",
                "Loop the selection",
                "loop",
                True,
            ),
            Command(
                "&Metronome",
                lambda on: transport.change_mix(metronome=on),
                "Ctrl+Shift+M",
                "",
                "metronome",
                True,
            ),
            Command("&Follow the Playhead", lambda on: setattr(w.roll, "follows", on), toggle=True),
            None,
            Command(
                "&Record",
                lambda _: w.recorder.toggle(),
                "F9",
                "Sing, hum or play a tune in at the cursor",
                "record",
                True,
            ),
            "Record Fr&om",
            Command("&Add a Recording…", w.placing.add_from_file),
        ],
        "&View": [
            Command(
                "Zoom &In", partial(view.zoom_time, 1.3), "Ctrl++ Ctrl+=", "Zoom in", "zoom-in"
            ),
            Command(
                "Zoom &Out", partial(view.zoom_time, 1 / 1.3), "Ctrl+-", "Zoom out", "zoom-out"
            ),
            Command(
                "Zoom to &Fit", w.roll.zoom_to_fit, "Ctrl+0", "Fit the selection or the song", "fit"
            ),
            None,
            "&Theme",
            Command("&Reset Layout", w.reset_layout),
        ],
        "&Help": [Command("&About SongStudio", w.about)],
    }
