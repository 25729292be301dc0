"""What a language model is shown. It is plain text to carry on, so any causal model will do."""

from songstudio.engine.words.source import Scene
from songstudio.text.lines import tidy

NO_THEME = "something"
_LINES_AT_A_TIME = 12  # old lines leave the prompt in blocks, since each cut costs a whole reading

# It sets the manner: short plain lines, things that can be seen, and no punctuation.
_EXAMPLE = """Song lyrics

A song about moving house

[Verse]
We packed the kitchen in the dark
And left the keys behind
I drove us slowly past the park
With summer on my mind

"""


def song_so_far(scene: Scene) -> str:
    total = sum(len(lines) for _, lines in scene.before)
    skipped = max(0, total // _LINES_AT_A_TIME - 1) * _LINES_AT_A_TIME
    blocks = []
    for number, (name, lines) in enumerate(scene.before, start=1):
        if lines[skipped:] or number == len(scene.before):
            rows = [f"[{tidy(name)[:40] or 'Verse'}]", *(line.text for line in lines[skipped:])]
            blocks.append("".join(f"{row[:200]}\n" for row in rows))
        skipped = max(0, skipped - len(lines))
    about = f"A song about {tidy(scene.theme)}" if scene.theme else "Another song"
    return f"{_EXAMPLE}{about}\n\n" + "\n".join(blocks)


def associations(theme: str) -> str:
    return f"A song about {tidy(theme)} is full of words like"
