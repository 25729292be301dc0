import numpy as np
from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from tests.editing.songs import glance, sung
from tests.ui.writer import with_path


def test_dragging_a_syllable_pins_it_and_shows_what_is_left_over(writer):
    writer.drag(writer.syllable(2), writer.syllable(3))
    line = writer.song.lines[0]
    assert glance(line) == "Pa- per _ boats a- long the | drain"
    assert line.syllables[2].link.pinned
    assert "1 syllable without a note" in writer.window.alignment.summary.text()
    writer.double_click(writer.syllable(2))
    assert not writer.song.lines[0].syllables[2].link.pinned
    writer.press("Ctrl+Z", "Ctrl+Z")
    assert writer.song == sung()


def test_dragging_a_boundary_makes_and_undoes_a_melisma(writer):
    writer.drag(writer.syllable(0, end=True), writer.syllable(2, end=True))
    assert glance(writer.song.lines[0]) == "Pa- _ _ per boats a- long | the drain"
    end = writer.syllable(0, end=True)
    writer.drag(end, end - QPoint(round(2 * writer.links.places.column_px), 0))
    assert glance(writer.song.lines[0]) == glance(sung().lines[0])


def test_a_leftover_syllable_can_be_dragged_back_onto_a_note(writer):
    writer.drag(writer.syllable(0, end=True), writer.syllable(1, end=True))
    writer.drag(writer.syllable(6), writer.syllable(5))
    assert glance(writer.song.lines[0]) == glance(sung().lines[0])


def test_realigning_keeps_pins_and_the_heatmap_follows_the_song(writer, tmp_path):
    for index in (0, 3):
        writer.click(writer.note(index))
        writer.press("S")
    writer.drag(writer.syllable(2), writer.syllable(1, end=True) - QPoint(20, 0))
    pinned, notes = writer.song.lines[0].syllables[2].link, writer.song.notes
    writer.click(writer.button("Re-align"))
    writer.wait_for_engine()
    assert pinned.pinned
    assert (writer.song.lines[0].syllables[2].link, writer.song.notes) == (pinned, notes)

    panel = writer.window.alignment
    heatmap = panel.heatmap

    def weights():
        writer.wait(lambda: heatmap.chart)
        return heatmap.chart.blocks[0].weights

    writer.click(writer.at(panel.tabs, panel.tabs.tabRect(1).center()))
    seen = [weights()]
    assert seen[0].shape == (7, 9)
    plot = heatmap.chart.plot(QRectF(heatmap.rect()))
    writer.mouse(QTest.MouseMove, writer.at(heatmap, plot.topLeft().toPoint() + QPoint(3, 3)))
    assert heatmap.chart.describe(heatmap.hovered) == f"“Pa”, note 1 (C4): {seen[0][0, 0]:.3f}"
    writer.click(writer.note(4))
    writer.press("Up")
    seen.append(weights())
    for box, text in (
        (heatmap.direction, "Notes → words"),
        (heatmap.layer, "Layer 1"),
        (heatmap.head, "Head 2"),
    ):
        writer.choose(box, text)
        seen.append(weights())
    assert not any(np.allclose(seen[i], seen[i + 1]) for i in range(4))
    writer.choose(heatmap.scope, "Song")
    weights()
    assert (heatmap.chart.rows, heatmap.chart.columns) == (16, 18)
    with writer.answering(with_path(tmp_path / "map")):
        writer.click(writer.at(heatmap.save))
    assert QImage(str(tmp_path / "map.png")).width() > 900
