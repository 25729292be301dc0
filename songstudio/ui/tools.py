"""Gives each panel the buttons for its commands."""

from songstudio.ui.menus import Menus
from songstudio.ui.parts import Parts
from songstudio.ui.widgets import action_button


def add_tools(parts: Parts, menus: Menus) -> None:
    actions, buttons = menus.actions, menus.buttons
    write = action_button(actions["write"], "Write", "primary")
    transport = buttons("play", "record", "rewind", "loop", "metronome")
    parts.song_bar.set_tools(transport, action_button(actions["fit_voice"], "Fit my voice"), write)
    parts.roll.set_tools(
        buttons("select_tool", "draw_tool", "split", "merge", "quantise"),
        buttons("zoom_out", "zoom_in", "zoom_to_fit"),
    )
    parts.alignment.set_tools(
        [
            action_button(actions["unpin"], "Unpin"),
            action_button(actions["realign"], "Re-align"),
        ]
    )
    parts.takes_panel.set_tools(action_button(actions["takes"], "Get takes"))
    parts.words.set_tools(
        action_button(actions["write_words"], "Write words"),
        action_button(actions["word_takes"], "Takes"),
        action_button(actions["mend"], "Make it fit"),
    )
