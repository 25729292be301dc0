import random
from contextlib import closing

import pytest

from songstudio.song import Stress
from songstudio.text.guessing import guess
from songstudio.text.lexicon import look_up, open_database
from songstudio.text.sounds import syllabify


@pytest.fixture(scope="module")
def entries():
    with closing(open_database()) as database:
        query = "SELECT word, phonemes FROM word_phonemes WHERE pron_order = 0"
        return dict(database.execute(query))


def test_every_word_is_found_on_its_page(entries):
    assert [word for word, phonemes in entries.items() if look_up(word) != phonemes] == []
    assert look_up("") is None


def main_stresses(transcription):
    return [sound.stress is Stress.PRIMARY for sound in syllabify(transcription)]


def test_guesses_mostly_agree_with_the_dictionary(entries):
    """The model was trained on these words, so this checks our features, not how it generalises."""
    words = random.Random(0).sample([word for word in entries if word.isalpha()], 1000)
    pairs = [(main_stresses(guess(word)), main_stresses(entries[word])) for word in words]
    count = sum(len(ours) == len(true) for ours, true in pairs) / len(pairs)
    long = [ours == true for ours, true in pairs if len(true) > 1]
    stress = sum(long) / len(long)
    print(f"syllable count {count:.1%}; count and main stress of longer words {stress:.1%}")
    assert count > 0.88
    assert stress > 0.6
