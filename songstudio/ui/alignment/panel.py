"""The two alignment views as tabs, each with its own tools."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QTabBar, QVBoxLayout, QWidget

from songstudio.editing.form import line_name
from songstudio.editing.links import set_pins
from songstudio.editing.lookup import misfit
from songstudio.ui.alignment.advice import Advice
from songstudio.ui.alignment.heatmap import Heatmap
from songstudio.ui.alignment.links import LinkView
from songstudio.ui.engine_client import EngineClient
from songstudio.ui.lyrics.marks import fit_advice
from songstudio.ui.session import Session
from songstudio.ui.transport import Transport
from songstudio.ui.widgets import BAR_HEIGHT, configured, label, row

_HOW = (
    "Drag a syllable to another note, or drag its end to hold it. Double-click pins or unpins it."
)


class AlignmentPanel(QWidget):
    def __init__(self, session: Session, transport: Transport, engine: EngineClient) -> None:
        super().__init__(minimumHeight=130)
        self._session = session
        self.tabs = configured(
            QTabBar(), accessibleName="Alignment views", drawBase=False, usesScrollButtons=False
        )
        self.tabs.addTab("Alignment")
        self.tabs.addTab("Attention")
        self._scroller = configured(
            QScrollArea(), widgetResizable=True, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self._scroller.setFrameShape(QFrame.Shape.NoFrame)
        self._scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.links = LinkView(session, transport, self._scroller)
        self.links.setToolTip(_HOW)
        self._scroller.setWidget(self.links)
        self.advice = Advice(session, engine)
        self.heatmap = Heatmap(session, engine, self.advice)
        self.heatmap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._attention = row(self.heatmap, self.advice, spacing=0)
        self.summary = label(style="muted")
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.tabs.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._link_tools = row(margin=6)
        for tools in (self._link_tools, self.heatmap.tools):
            tools.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        bar = row(self.tabs, self.summary, self._link_tools, self.heatmap.tools, spacing=0)
        bar.setFixedHeight(BAR_HEIGHT)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(bar)
        layout.addWidget(self._scroller, 1)
        layout.addWidget(self._attention, 1)
        self.tabs.currentChanged.connect(self._show_tab)
        for signal in (session.shown_changed, transport.sounding_changed, transport.state_changed):
            signal.connect(self._summarise)
        self._show_tab()

    def set_tools(self, tools: list[QWidget]) -> None:
        layout = self._link_tools.layout()
        assert layout
        for tool in tools:
            layout.addWidget(tool)

    def unpin(self) -> None:
        lines = {
            number: self._session.song.lines[number] for number in self._session.selection.lines
        }
        freed = {n: set_pins(line, range(len(line.syllables)), False) for n, line in lines.items()}
        self._session.edit("Unpin", lambda song: song.with_lines(freed))

    def _show_tab(self) -> None:
        attention = self.tabs.currentIndex() == 1
        self.setMinimumHeight(210 if attention else 130)
        if self.links.hasFocus():  # or Qt would hand the keys to the next text box
            self._session.picked.emit()
        hidden, shown = (self._scroller, self._link_tools), (self._attention, self.heatmap.tools)
        for widget in hidden if attention else shown:
            widget.hide()
        for widget in shown if attention else hidden:
            widget.show()
        self._summarise()

    def _summarise(self) -> None:
        number, line = self.links.number, self.links.line
        if number is not None and not line.words and not self._session.proposal:
            line = self._session.song.lines[number]  # a drag shows only the notes near the view
        hidden = self.tabs.currentIndex() == 1
        where = "" if hidden or number is None else line_name(self._session.shown, number)
        self.summary.setText(where and f"{where}: {fit_advice(line)} ")
        style = "problem" if misfit(line) else "muted"
        if style != self.summary.objectName():
            self.summary.setObjectName(style)
            self.summary.style().polish(self.summary)
