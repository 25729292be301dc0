"""What a language model is shown. It is plain text to carry on, so any causal model will do."""

from songstudio.engine.words.scorer import Context
from songstudio.song import SectionKind
from songstudio.text.lines import tidy

NO_THEME = "something"
# Model-written. After these, a small model writes short lines in plain words about what happened.
EXAMPLES = """Song lyrics about a night shift:

[Verse]
I park behind the loading dock
And sit there for a while.
The woman at the counter waves,
Too tired to even smile.

Song lyrics about an old friend:

[Verse]
You called me up to say hello,
We talked till after two.
It's been eleven years since school,
But I still think of you.

"""
OPENING = "Song lyrics{}:"


def song_so_far(context: Context) -> str:
    blocks = []
    for stanza in context.before:
        kind = SectionKind.VERSE if stanza.kind is SectionKind.OTHER else stanza.kind
        rows = [f"[{kind.title()}]"]
        rows += [line.text[:200] for line in stanza.lines]
        blocks.append("".join(f"{row}\n" for row in rows))
    about = f" about {tidy(context.theme)}" if context.theme else ""
    return f"{EXAMPLES}{OPENING.format(about)}\n\n" + "\n".join(blocks)


def endings(ends_sentence: bool) -> str:
    """The marks that a line may end with, the usual one first."""
    return ".!?" if ends_sentence else ",.!?\n"


def associations(theme: str) -> str:
    return f"{EXAMPLES}A song about {tidy(theme)} is full of words like"
