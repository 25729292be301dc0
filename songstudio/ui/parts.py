"""Makes the window's panels and helpers, connects them, and closes them down."""

from pathlib import Path

from PySide6.QtWidgets import (
    QMainWindow,
)

from songstudio.editing.takes import Varies
from songstudio.engine.options import MelodyOptions
from songstudio.engine.words.options import LyricOptions
from songstudio.engine.worker.messages import LoadWriter
from songstudio.song import Song
from songstudio.ui.alignment.panel import AlignmentPanel
from songstudio.ui.chords.commands import ChordCommands
from songstudio.ui.chords.panel import ChordPanel
from songstudio.ui.engine_client import EngineClient
from songstudio.ui.files import Files
from songstudio.ui.form.commands import SectionCommands
from songstudio.ui.form.strip import FormStrip
from songstudio.ui.jobs import Jobs
from songstudio.ui.lyrics.panel import LyricPanel
from songstudio.ui.melody_commands import MelodyCommands
from songstudio.ui.panels.band_panel import BandPanel
from songstudio.ui.panels.ideas_panel import IdeasPanel
from songstudio.ui.panels.messages import NoticeBar, StatusBar
from songstudio.ui.panels.side import SidePanels
from songstudio.ui.panels.song_bar import SongBar
from songstudio.ui.panels.sound_panel import SoundPanel
from songstudio.ui.panels.takes_panel import TakesPanel
from songstudio.ui.playlists.page import PlaylistsPage
from songstudio.ui.preferences import Preferences
from songstudio.ui.recording.bar import RecordingBar
from songstudio.ui.recording.placing import Placing
from songstudio.ui.recording.recorder import Recorder
from songstudio.ui.recovery import Recovery
from songstudio.ui.recovery_bar import RecoveryBar
from songstudio.ui.roll.panel import RollPanel
from songstudio.ui.session import Session
from songstudio.ui.song_model import SongModel, remembered_model
from songstudio.ui.takes import TakeList
from songstudio.ui.theme import THEMES, apply_palette
from songstudio.ui.transport import Transport
from songstudio.ui.widgets import SharedHistory
from songstudio.ui.words.commands import WordCommands
from songstudio.ui.words.panel import WordsPanel
from songstudio.ui.words.shelf import ShelfPanel
from songstudio.ui.write_command import WriteCommand


class Parts(QMainWindow):
    def __init__(self, folder: Path, device: str | None, model: Path | None) -> None:
        """`folder` holds the settings and autosaves."""
        super().__init__()
        self.preferences = Preferences(folder)
        apply_palette(self.preferences.get("theme", THEMES[0]))
        self.session = session = Session(self)
        self.engine = EngineClient(self, device, model or remembered_model(self.preferences))
        self.song_model = SongModel(self, session, self.engine, self.preferences)
        self.transport = transport = Transport(session, self.preferences.load_mix())
        self.takes = TakeList(session, transport)
        self.jobs = Jobs(session, self.engine, self.takes)
        self.melody = MelodyCommands(
            session,
            self.jobs,
            transport,
            self._melody_options,
            lambda: self.takes_panel.lines,
        )
        self.files = Files(self, session, transport, self.preferences)
        self.recovery = Recovery(session, folder / "recovery")
        self.recovery_bar = RecoveryBar(self.recovery, self.files.may_discard)
        self.recorder = Recorder(session, transport, self.preferences)
        self.recording_bar = RecordingBar(self.recorder)
        self.song_bar = SongBar(session, transport, self.preferences)
        self.notice = NoticeBar(session)
        self.lyrics = LyricPanel(session, transport)
        self.roll = RollPanel(session, transport)
        self.alignment = AlignmentPanel(session, transport, self.engine)
        self.takes_panel = TakesPanel(session, self.takes)
        self.words = WordsPanel(session, self.takes, self.preferences)
        self.word_commands = WordCommands(
            session,
            self.jobs,
            transport,
            self._lyric_options,
            self.lyrics.editor.word_at_cursor,
        )
        self.write = WriteCommand(
            session, self.jobs, transport, self.melody, self.word_commands, self._melody_options
        )
        self.sections = SectionCommands(
            self, session, transport, self.roll.view, self.lyrics.editor.open_row
        )
        self.form = FormStrip(session, transport, self.roll.view, self.sections)
        self.chord_commands = ChordCommands(
            session, self.jobs, transport, lambda: self.sections.current
        )
        self.chords = ChordPanel(session, transport, self.engine, self.takes, self.chord_commands)
        self.ideas = IdeasPanel(session, transport)
        self.placing = Placing(
            self, session, transport, self.recorder, self.preferences, self.word_commands.write
        )
        self.rhymes = ShelfPanel(session, self.lyrics, self.words.profanity.isChecked)
        self.band = BandPanel(session, transport)
        self.sound = SoundPanel(transport)
        self.status = StatusBar(session, self.engine, self.jobs, self.takes, self.files.tasks)
        self.playlists = PlaylistsPage(self.preferences)
        self.side = SidePanels(
            [
                ("Takes", "takes", self.takes_panel),
                ("Chords", "chords", self.chords),
                ("Words", "words", self.words),
                ("Rhymes", "rhymes", self.rhymes),
                ("Ideas", "ideas", self.ideas),
                ("Band", "band", self.band),
                ("Sound", "sound", self.sound),
            ]
        )
        SharedHistory(self.side)
        self.takes.begun.connect(self._show_takes)
        self.recorder.state_changed.connect(self._make_way_for_recording)
        self.recorder.polled.connect(self.roll.follow_cursor)
        self.words.shown.connect(self._load_writer)
        session.write_wanted.connect(self.write.run)
        session.opened.connect(self.lyrics.editor.setFocus)
        self.lyrics.editor.replaced.connect(self.melody.offer_fit)

    def close_parts(self) -> None:
        self.alignment.heatmap.hide()
        for part in (
            self.recorder,
            self.transport,
            self.engine,
            self.playlists.titling,
            self.files,
            self.recovery,
            self.lyrics.background,
            self.jobs.background,
        ):
            part.close()

    def _melody_options(self, song: Song) -> MelodyOptions:
        return self.takes_panel.refine(self.song_bar.options(song))

    def _lyric_options(self) -> LyricOptions:
        """Asking for words is when their controls, and a better model, are worth showing."""
        self.side.show_panel(self.words)
        options = self.words.options()
        self.words.model.offer_once()
        return options

    def _load_writer(self) -> None:
        """While the writer thinks of a theme. If it fails, asking for words will say why."""
        task = LoadWriter(LyricOptions(model=self.words.model.value))
        self.engine.ask(task, lambda _: None, lambda _: None)

    def _make_way_for_recording(self) -> None:
        if self.recorder.recording:
            self.notice.hide()  # it may be about the last take
            self.roll.roll.setFocus()  # or Space would be typed into the lyrics

    def _show_takes(self) -> None:
        panels = {
            Varies.NOTES: self.takes_panel,
            Varies.WORDS: self.words,
            Varies.CHORDS: self.chords,
        }
        self.side.show_panel(panels[self.takes.wish.varies if self.takes.wish else Varies.NOTES])
