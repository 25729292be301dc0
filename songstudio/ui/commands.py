"""Every command, menu by menu: its id, text, keys and icon, and what it calls.

To add one, add a row here and its keys to docs/controls.md.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QTextEdit

from songstudio.editing.harmony import HarmonyVoice
from songstudio.ui.actions import Command, Item, Menu, Submenu
from songstudio.ui.alignment.panel import AlignmentPanel
from songstudio.ui.chords.commands import ChordCommands
from songstudio.ui.files import Files
from songstudio.ui.form.commands import SectionCommands
from songstudio.ui.form.strip import FormStrip
from songstudio.ui.lyrics.panel import LyricPanel
from songstudio.ui.melody_commands import MelodyCommands
from songstudio.ui.panels.band_panel import BandPanel
from songstudio.ui.preferences import Preferences
from songstudio.ui.recording.bar import RecordingBar
from songstudio.ui.recording.placing import Placing
from songstudio.ui.recording.recorder import Recorder
from songstudio.ui.roll.commands import NoteCommands
from songstudio.ui.roll.panel import RollPanel
from songstudio.ui.session import Session
from songstudio.ui.song_commands import SongCommands
from songstudio.ui.song_model import SongModel
from songstudio.ui.takes import TAKE_COUNT, TakeList
from songstudio.ui.theme import THEMES
from songstudio.ui.transport import Transport
from songstudio.ui.widgets import configured
from songstudio.ui.words.commands import WordCommands

Run = Callable[[], object]
OnNotes = partial(Command, on_notes=True)

# The context menus, as ids. None is a separator.
ROLL_MENU = (
    *("cut", "copy", "paste", "duplicate", "delete", None, "split", "merge", "quantise", None),
    *(
        "takes",
        "rewrite",
        "lock_lines",
        "own_lines",
        None,
        "word_takes",
        "start_line",
        "join_lines",
        None,
    ),
    *("insert_bar", "remove_bar"),
)
LYRIC_MENU = (
    *("cut", "copy", "paste", None, "respell", None, "word_takes", "mend", "lock_words", None),
    *("takes", "rewrite", "lock_lines", "own_lines", "sing_lines_to", "realign", "delete_lines"),
)


def file_menu(files: Files, preferences: Preferences, open_example: Run, close: Run) -> Menu:
    def list_recent(menu: QMenu) -> None:
        paths: list[Path] = preferences.recent
        for path in paths:
            menu.addAction(path.name.replace("&", "&&"), partial(files.open, path))
        if not paths:
            menu.addAction("No recent files").setEnabled(False)

    items: list[Item] = [
        Command("new", "&New", files.new, "Ctrl+N"),
        Command("open", "&Open…", files.choose_and_open, "Ctrl+O"),
        Submenu("recent", "Open &Recent", list_recent),
        Command("example", "Open the E&xample", open_example),
        None,
        Command("save", "&Save", files.save, "Ctrl+S"),
        Command("save_as", "Save &As…", files.save_as, "Ctrl+Shift+S"),
        Command("export", "&Export…", files.export, "Ctrl+E"),
        None,
        Command("quit", "&Quit", close, "Ctrl+Q"),
    ]
    return Menu("file", "&File", items)


def edit_menu(session: Session, notes: NoteCommands, escape: Run) -> Menu:
    def history(name: str, run: Run, keys: str, step: Callable[[], str | None]) -> Command:
        def text() -> str:
            return f"&{name} {step() or ''}".strip()

        return Command(name.lower(), text, run, keys, enabled=lambda: step() is not None)

    items = [
        history("Undo", session.undo, "Ctrl+Z", lambda: session.document.undo_label),
        history("Redo", session.redo, "Ctrl+Shift+Z Ctrl+Y", lambda: session.document.redo_label),
        None,
        Command("cut", "Cu&t", _text_or("cut", notes.cut), "Ctrl+X"),
        Command("copy", "&Copy", _text_or("copy", notes.copy), "Ctrl+C"),
        Command("paste", "&Paste", _text_or("paste", notes.paste), "Ctrl+V"),
        OnNotes("duplicate", "D&uplicate", notes.duplicate, "Ctrl+D"),
        OnNotes("delete", "&Delete", notes.delete, "Del Backspace"),
        None,
        Command("select_all", "Select &All", _text_or("selectAll", notes.select_all), "Ctrl+A"),
        OnNotes("next_note", "Select Next Note", partial(notes.step, 1), "Right"),
        OnNotes("previous_note", "Select Previous Note", partial(notes.step, -1), "Left"),
        Command("escape", "Cancel or Deselect", escape, "Esc"),
    ]
    return Menu("edit", "&Edit", items)


def notes_menu(panel: RollPanel, band: BandPanel) -> Menu:
    notes, roll = panel.commands, panel.roll

    def tool(name: str, keys: str, tip: str, drawing: bool) -> Command:
        return OnNotes(
            f"{name}_tool",
            f"{name.title()} Tool",
            lambda _: setattr(roll, "drawing", drawing),
            keys,
            tip,
            name,
            checked=lambda: roll.drawing == drawing,
        )

    def pitch(name: str, text: str, semitones: int, keys: str) -> Command:
        return OnNotes(name, text, partial(notes.transpose, semitones), keys)

    items = [
        tool("select", "V", "Select and move notes", drawing=False),
        tool("draw", "D", "Draw notes", drawing=True),
        None,
        OnNotes("split", "&Split", notes.split, "S", "Split at the cursor, or in half", "split"),
        OnNotes("merge", "&Merge", notes.merge, "M", "Merge the selected notes", "merge"),
        OnNotes("quantise", "&Quantise", notes.quantise, "Q", "Snap to the grid", "quantise"),
        None,
        pitch("semitone_up", "Up a Semitone", 1, "Up"),
        pitch("semitone_down", "Down a Semitone", -1, "Down"),
        pitch("octave_up", "Up an Octave", 12, "Ctrl+Up Shift+Up"),
        pitch("octave_down", "Down an Octave", -12, "Ctrl+Down Shift+Down"),
        OnNotes("nudge_earlier", "Nudge Earlier", partial(notes.nudge, -1), "Ctrl+Left"),
        OnNotes("nudge_later", "Nudge Later", partial(notes.nudge, 1), "Ctrl+Right"),
        OnNotes("shorten", "Shorten", partial(notes.stretch, -1), "Shift+Left"),
        OnNotes("lengthen", "Lengthen", partial(notes.stretch, 1), "Shift+Right"),
        None,
        *(
            Command(
                f"voice_{voice.name.lower()}",
                f"Add {voice.title()}",
                partial(band.add_voice, voice),
            )
            for voice in HarmonyVoice
        ),
        Command("remove_voices", "Remove Harmonies", band.remove_voices),
        None,
        Command("type_chord", "Type a &Chord", panel.chords.edit_at_cursor, "Ctrl+H"),
        Command("insert_bar", "&Insert Bar at Cursor", notes.insert_bar),
        Command("remove_bar", "&Remove Empty Bar at Cursor", notes.remove_bar),
    ]
    return Menu("notes", "&Notes", items)


def words_menu(
    words: WordCommands,
    melody: MelodyCommands,
    lyrics: LyricPanel,
    roll: RollPanel,
    alignment: AlignmentPanel,
    files: Files,
) -> Menu:
    shift = roll.commands.shift_words
    items = [
        Command(
            "write_words",
            "&Write Words",
            words.write,
            "Ctrl+Shift+Return Ctrl+Shift+Enter",
            "Write words for the notes that have none, or else offer takes",
        ),
        Command(
            "word_takes",
            "Word Ta&kes",
            words.ask_for_takes,
            "Ctrl+Shift+T",
            "See other words for the selected lines or words",
        ),
        Command(
            "mend",
            "&Make the Line Fit",
            words.mend,
            "Ctrl+Shift+F",
            "Suggest small changes that fit this line to its notes",
        ),
        Command("lock_words", "&Lock or Unlock Words", words.toggle_locks, "Ctrl+Shift+K"),
        None,
        Command("split_tune", "Split the Tune into L&ines", words.split_phrases),
        OnNotes("start_line", "Start a Line &Here", words.start_line, "B"),
        OnNotes("join_lines", "&Join to the Line Before", words.join_lines, "J"),
        None,
        OnNotes("edit_syllable", "&Edit Syllable", roll.roll.edit_selected, "Return Enter F2"),
        OnNotes("words_earlier", "Shift Words Earlier", partial(shift, -1), "Ctrl+Shift+Left"),
        OnNotes("words_later", "Shift Words Later", partial(shift, 1), "Ctrl+Shift+Right"),
        Command("respell", "&Split and Pronunciation…", lyrics.respell, "Ctrl+I"),
        None,
        Command(
            "realign",
            "&Re-align",
            melody.realign,
            "Ctrl+Shift+A",
            "Match syllables to notes again, around the pins",
        ),
        Command("unpin", "&Unpin", alignment.unpin, tip="Free the selected lines' syllables"),
        Command("fit", "&Fit Words to This Tune", melody.fit),
        Command(
            "fit_to_file",
            "Fit Words to a &Tune from a File…",
            lambda: files.choose_tune(melody.fit),
        ),
    ]
    return Menu("words", "&Words", items)


def song_menu(
    write: Run,
    melody: MelodyCommands,
    takes: TakeList,
    song: SongCommands,
    model: SongModel,
    fit_voice: Run,
    save_version: Run,
) -> Menu:
    def hear(index: int) -> Command:
        return Command(
            f"hear_take_{index + 1}",
            f"Hear Take &{index + 1}",
            partial(takes.hear, index),
            f"Ctrl+{index + 1}",
            enabled=lambda: index < len(takes.songs),
        )

    items = [
        Command(
            "write",
            "&Write",
            write,
            "Ctrl+Return Ctrl+Enter",
            "Write whatever the song still lacks, or else offer takes",
        ),
        Command("takes", "&Get Takes", melody.ask_for_takes, "Ctrl+T", "Hear other tunes"),
        *map(hear, range(TAKE_COUNT)),
        Command(
            "keep_take", "&Keep Take", takes.keep, "Ctrl+K", enabled=lambda: takes.heard is not None
        ),
        None,
        Command("rewrite", "&Rewrite Lines", melody.rewrite, "Ctrl+R"),
        Command("lock_lines", "&Lock or Unlock Lines", song.toggle_lock, "Ctrl+L"),
        Command("own_lines", "&Unlink or Link Lines", song.toggle_own, "Ctrl+U"),
        Submenu("sing_lines_to", "Sing Lines to the Tune O&f", song.list_tunes),
        Command("delete_lines", "&Delete Lines", song.delete_lines),
        None,
        Command("new_chords", "New &Chords", melody.harmonize),
        Command("song_up", "Transpose Song Up", partial(song.transpose, 1)),
        Command("song_down", "Transpose Song Down", partial(song.transpose, -1)),
        Command(
            "fit_voice",
            "&Fit My Voice",
            fit_voice,
            tip="Move the song to the key that suits the range",
        ),
        Command("clear_melody", "Clear &Melody", song.clear_melody),
        Command("save_version", "Save a &Version", save_version, "Ctrl+B"),
        None,
        Command("choose_model", "Choose a Song M&odel…", model.choose),
        Command("bundled_model", "Use the &Bundled Song Model", model.use_bundled),
    ]
    return Menu("song", "&Song", items)


def section_menu(sections: SectionCommands, strip: FormStrip, chords: ChordCommands) -> Menu:
    items: list[Item] = [
        Submenu("add_section", "&Add", sections.list_additions),
        Command("duplicate_section", "D&uplicate Section", sections.duplicate, "Ctrl+Shift+D"),
        Command("delete_section", "&Delete Section", sections.delete),
        Command("rename_section", "&Rename", strip.rename),
        Submenu("section_kind", "K&ind", sections.list_kinds),
        None,
        OnNotes("section_earlier", "Move &Earlier", partial(sections.move_by, -1), "Alt+Left"),
        OnNotes("section_later", "Move &Later", partial(sections.move_by, 1), "Alt+Right"),
        OnNotes("add_bar", "Add a &Bar", partial(sections.add_bars, 1), "]"),
        OnNotes("drop_bar", "Dro&p a Bar", partial(sections.add_bars, -1), "["),
        OnNotes("loop_section", "L&oop This Section", sections.loop, "L"),
        None,
        Command("own_section", "Make It Its O&wn", sections.make_own),
        Submenu("sing_to", "&Sing to the Tune Of", sections.list_tunes),
        None,
        Submenu("change_key", "Change &Key", sections.list_key_changes),
        Command("lift_last_chorus", "Last Chorus Up a To&ne", sections.lift_last_chorus),
        Command("change_tempo", "Change &Tempo…", sections.choose_tempo),
        Command("chord_takes", "Get &Chord Takes", chords.ask_for_takes, "Ctrl+Shift+H"),
    ]
    return Menu("section", "Se&ction", items)


def play_menu(
    transport: Transport, roll: RollPanel, recorder: Recorder, bar: RecordingBar, placing: Placing
) -> Menu:
    def running() -> bool:
        return transport.playing or recorder.recording

    items = [
        Command(
            "play",
            lambda: "Sto&p" if running() else "&Play",
            lambda: recorder.stop() if recorder.recording else transport.toggle(),
            "Space F5",
            "Play from the cursor, or stop",
            lambda: "stop" if running() else "play",
        ),
        Command("rewind", "Go to &Start", roll.rewind, "Home", "Go to the start", "rewind"),
        Command(
            "loop",
            "&Loop",
            transport.loop_selection,
            "Ctrl+Shift+L",
            "Loop the selection",
            "loop",
            checked=lambda: transport.loop is not None,
        ),
        Command(
            "metronome",
            "&Metronome",
            lambda on: transport.change_mix(metronome=on),
            "Ctrl+Shift+M",
            icon="metronome",
            checked=lambda: transport.mix.metronome,
        ),
        Command(
            "follow",
            "&Follow the Playhead",
            lambda on: setattr(transport, "followed", on),
            checked=lambda: transport.followed,
        ),
        None,
        Command(
            "record",
            "&Record",
            lambda _: recorder.toggle(),
            "F9",
            "Sing, hum or play a tune in at the cursor",
            "record",
            checked=lambda: recorder.recording,
        ),
        Submenu("inputs", "Record Fr&om", bar.list_inputs),
        Command("add_recording", "&Add a Recording…", placing.add_from_file),
        Submenu("timing", "Mend the &Timing", placing.list_timing),
    ]
    return Menu("play", "&Play", items)


def view_menu(
    roll: RollPanel, preferences: Preferences, set_theme: Callable[[str], None], reset_layout: Run
) -> Menu:
    def list_themes(menu: QMenu) -> None:
        for name in THEMES:
            chosen = name == preferences.get("theme", THEMES[0])
            action = menu.addAction(name, partial(set_theme, name))
            configured(action, checkable=True, checked=chosen)

    zoom = roll.view.zoom_time
    items = [
        Command("zoom_in", "Zoom &In", partial(zoom, 1.3), "Ctrl++ Ctrl+=", icon="zoom-in"),
        Command("zoom_out", "Zoom &Out", partial(zoom, 1 / 1.3), "Ctrl+-", icon="zoom-out"),
        Command(
            "zoom_to_fit",
            "Zoom to &Fit",
            roll.zoom_to_fit,
            "Ctrl+0",
            "Fit the selection or the song",
            "fit",
        ),
        None,
        Submenu("theme", "&Theme", list_themes),
        Command("reset_layout", "&Reset Layout", reset_layout),
    ]
    return Menu("view", "&View", items)


def help_menu(about: Run) -> Menu:
    return Menu("help", "&Help", [Command("about", "&About SongStudio", about)])


def _text_or(method: str, otherwise: Run) -> Run:
    """A command that goes to the text box being typed in, if there is one."""

    def run() -> None:
        focus = QApplication.focusWidget()
        getattr(focus, method)() if isinstance(focus, QLineEdit | QTextEdit) else otherwise()

    return run
