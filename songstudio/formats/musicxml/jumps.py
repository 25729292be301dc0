"""D.C., D.S., Fine and codas, whether a score marks them for playback or only prints them."""

import re
from xml.etree.ElementTree import Element

# By the names that MusicXML's `<sound>` gives them.
_PRINTED = {
    "dacapo": r"(?:d\. ?c\b|dc al\b|da capo).*",
    "dalsegno": r"(?:d\. ?s\b|ds al\b|dal segno).*",
    "segno": "𝄋",
    "tocoda": r"(?:to|al) (?:coda|𝄌)\W*",
    "coda": r"𝄌|(?:𝄌 ?)?coda\W*",
    "fine": r"fine\W*",
}


def printed_jump(words: str) -> str | None:
    text = " ".join(words.lower().split()).strip("()")
    return next((jump for jump, pattern in _PRINTED.items() if re.fullmatch(pattern, text)), None)


def jumps_in(element: Element, tick: int) -> set[str]:
    """Those of a direction or a bar line that stands `tick` into its bar."""
    sounds = list(element.iter("sound"))
    if played := {jump for jump in _PRINTED for s in sounds if s.get(jump, "no") != "no"}:
        return played
    signs = {sign.tag for sign in element.iter() if sign.tag in ("segno", "coda")}
    printed = {jump for w in element.iter("words") if (jump := printed_jump(w.text or ""))} or signs
    # One sign marks both ends of the way to the coda, and only the way out comes late in a bar.
    return {"tocoda" if jump == "coda" and tick else jump for jump in printed}
