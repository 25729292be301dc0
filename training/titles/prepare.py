"""From the corpora to examples: learns the atlas, assembles playlists, and finds their facts."""

import pickle
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import numpy as np

from songstudio.engine.titles.facts import Facts, Surveyor
from songstudio.formats import write_atomically
from songstudio.model.titles import words as w
from songstudio.model.titles.atlas import Atlas
from songstudio.song import SongError
from training.titles import corpora, tags
from training.titles.assembling import Assembler
from training.titles.autoencoder import learn_atlas
from training.titles.examples import ARTIST_ID, Example, slotted, targets, without_leftovers
from training.titles.phrasebook import Phrasebook, Title

_FILE = "examples.pickle"
_FEWEST_ARTISTS = 14  # for a tag to count as a genre
_TITLES_EACH = 12
_OTHER_WORDS = 1200
_VALID_EVERY = 40
_EVERYDAY_USES = 3
# Words that people put beside a genre, and that claim nothing about the tracks.
_HARMLESS = {"the", "of", "best", "essential", "sounds", "sound", "collection", "selection", "mix"}


@dataclass(frozen=True)
class Prepared:
    train: list[Example]
    valid: list[Example]
    vocabulary: w.Vocabulary
    atlas: Atlas | None = None
    trigrams: np.ndarray = field(default_factory=lambda: np.zeros((0, 4), np.int32))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / _FILE, pickle.dumps(self))

    @staticmethod
    def load(folder: Path) -> "Prepared":
        """Only for a folder that `prepare` wrote on this machine: a pickle can run code."""
        if not (folder / _FILE).exists():
            raise SongError(f"{folder} holds no prepared data. Run `prepare` first.")
        return pickle.loads((folder / _FILE).read_bytes())


def vocabulary_of(first: Iterable[str], titles: Iterable[Title], most: int | None) -> w.Vocabulary:
    """The words of `first` as they are spelt there, then the `most` commonest others."""
    words: dict[str, str] = {}
    for word in (*w.MARKS, w.opening(w.FREE), *first):
        words.setdefault(word.lower(), word)
    others = Counter(word for _, title in titles for word in title if word.lower() not in words)
    return w.Vocabulary([*words.values(), *(word for word, _ in others.most_common(most))])


def prepare(folder: Path, playlists: int, atlas_steps: int) -> Prepared:
    """The listeners' playlists are not opened here."""
    real = [record for name in corpora.COMPILATIONS for record in corpora.read_corpus(folder, name)]
    uses = Counter(word for r in real for track in r.tracks for word in track.name.lower().split())
    everyday = {word for word, count in uses.items() if count >= _EVERYDAY_USES}
    entries = tags.with_additions(tags.read_table(folder / tags.TABLE, everyday))
    genres = tags.common_genres(entries.values(), _FEWEST_ARTISTS)
    atlas = learn_atlas(entries, genres, atlas_steps)

    random = Random(0)
    surveyor, phrasebook = Surveyor(atlas), Phrasebook(genres)
    assembler = Assembler(entries, atlas, real, random)
    titled = [(record.title, record.tracks) for record in real]
    for record in corpora.read_corpus(folder, corpora.TAGGED_TITLES):
        titled.append((record.title, assembler.tagged_playlist(record.tags)))
    examples, suggestible = [], list(phrasebook.every_title())
    for text, tracks in titled:
        facts = surveyor.facts(tracks)
        if title := _persons_title(text, facts):
            examples.append(Example(tracks, [title, *phrasebook.titles(facts, 3, random)], facts))
            suggestible += [title] * (title[0] != w.FREE)
    for _ in range(playlists):
        tracks = assembler.any_playlist()
        facts = surveyor.facts(tracks)
        if titles := phrasebook.titles(facts, _TITLES_EACH, random):
            examples.append(Example(tracks, titles, facts))
    random.shuffle(examples)

    held_out = max(1, len(examples) // _VALID_EVERY)
    train = examples[held_out:]
    written = [word for style, words in suggestible for word in (w.opening(style), *words)]
    spelt_out = (title for example in train for title in targets(ARTIST_ID, example))
    vocabulary = vocabulary_of([*w.SLOTS, *written], spelt_out, _OTHER_WORDS)
    trigrams = _trigrams(suggestible, vocabulary)
    return Prepared(train, examples[:held_out], vocabulary, atlas, trigrams)


def _persons_title(text: str, facts: Facts) -> Title | None:
    """Its wording may be suggested for other playlists only if it names nothing but a genre."""
    words = slotted(without_leftovers(text), facts)
    rest = set(words) - {w.GENRE}
    reusable = w.GENRE in words and rest <= _HARMLESS and words[-1] not in ("the", "of", "best")
    reusable &= len(set(words)) == len(words) and words[:1] != ["of"]
    return (w.PLAIN if reusable else w.FREE, words) if words else None


def _trigrams(titles: Collection[Title], vocabulary: w.Vocabulary) -> np.ndarray:
    found = set()
    for title in titles:
        style, *rest = vocabulary.encode(*title)
        numbers = [style, style, *rest]
        found |= {(style, *numbers[start : start + 3]) for start in range(len(rest))}
    return np.array(sorted(found), np.int32)
