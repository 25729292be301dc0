"""The sound of a word that no dictionary has, from gruut-lang-en's letter-to-sound model."""

from base64 import b64decode, b64encode
from functools import cache
from threading import Lock

from gruut_lang_en import get_lang_dir
from pycrfsuite import Tagger

_CONTEXT_LETTERS = 3
_TAGGER_LOCK = Lock()  # A tagger keeps the word that it is working on.


def guess(letters: str) -> str:
    """A transcription like the dictionary's, but with any number of primary stresses."""
    features = [_features(letters, index) for index in range(len(letters))]
    with _TAGGER_LOCK:
        labels = _tagger().tag(features)
    # A letter's label is "_" for silence, or its phonemes with "|" between them.
    phonemes = "|".join(b64decode(label).decode() for label in labels).split("|")
    return " ".join(phoneme for phoneme in phonemes if phoneme != "_")


def _features(letters: str, index: int) -> dict[str, float | str]:
    features: dict[str, float | str] = {"bias": 1.0}
    for offset in range(-_CONTEXT_LETTERS, _CONTEXT_LETTERS + 1):
        if 0 <= index + offset < len(letters):
            name = f"grapheme{offset:+}" if offset else "grapheme"
            features[name] = b64encode(letters[index + offset].encode()).decode()
    if index == 0:
        features["begin"] = 1.0
    if index == len(letters) - 1:
        features["end"] = 1.0
    return features


@cache
def _tagger() -> Tagger:
    tagger = Tagger()
    tagger.open(str(get_lang_dir() / "g2p" / "model.crf"))
    return tagger
