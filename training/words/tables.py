"""`python -m training.words.tables DATA`: the word list, and the line model's training arrays.

Uses are counted in songs, so that a chorus counts once, and no pair of words is kept that only one
song has.
"""

# Lists of words read best as running text.
# ruff: noqa: SIM905

import argparse
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from transformers import AutoModel, AutoTokenizer

from songstudio.engine.words import line_network as ln
from songstudio.engine.words import originality, pairs
from songstudio.text import common, is_known, parse_line
from songstudio.text.decency import is_profane, is_slur
from songstudio.text.sung_words import WEAK
from training.words.corpus import MODEL_WRITTEN, POEMS, Lyric, model_written, read_lyrics
from training.words.thesaurus import meaning_groups, word_forms
from training.words.verse import read_verse

_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
_VECTOR_LEVELS = 6  # each side of zero
_DISCOUNT = 0.85
_DRAWS = 24  # of each word's rhymes, and of each song's keywords
_THEME_DRAWS = 18  # of those keywords, where a song's theme is known
_RAP_WORDS = 420  # in lines that are all different
# The dictionary knows many scraps, so a word of up to three letters must be one of these.
_SHORT = frozenset(
    """a ace act add age ago aid aim air ale all am an and ant any ape are ark arm art as ash ask
    ass at ate awe axe bad bag ban bar bat bay be bed bee beg bet bid big bit bow box boy bud bug
    bun bus but buy by bye cab can cap car cat cod coo cop cot cow cry cub cue cup cut dad dam day
    den dew did die dig dim dip do doe dog dot dry due dug dye ear eat ebb eel egg ego elf elm end
    era eve eye fad fan far fat fed fee few fig fir fit fix flu fly foe fog for fox fun fur gap gas
    gem get gin go god got gum gun gut guy gym had ham has hat hay he hen her hey hid him hip his
    hit hog hop hot how hue hug hum hut i i'd i'm ice icy if ill in ink inn is it its ivy jam jar
    jaw jet job joy jug keg key kid kin lad lag lap law lay led leg let lid lie lip lit log lot low
    mad man map mat may me men met mid mix mob mom mop mud mug my nap net new no nod nor not now nun
    nut oak oar odd of off oh oil old on one or ore our out owe owl own pad pal pan paw pay pea peg
    pen pet pie pig pin pit ply pod pop pot pry pup put rag ran rap rat raw ray red rib rid rig rim
    rip rob rod rot row rub rug rum run rye sad sag sap sat saw say sea see set sew sex she shy sin
    sip sir sit six ski sky sly so sob son sow spa spy sty sum sun tab tag tan tap tar tax tea ten
    the thy tie tin tip to toe ton too top tow toy try tub tug two up us use van vet vow wag war was
    wax way we web wed wet who why wig win wit woe won woo yak yes yet you zip zoo""".split()
)
_SUNG = "gonna wanna gotta alright goodnight".split()  # which a spelling list lacks
_NOT_WORDS = frozenset(
    """verse chorus intro outro refrain instrumental interlude feat vamp whoa cant wont thru nite
    tween twill bout wert fore blacks whites mans ting""".split()
)
_NAMES = """I I'm I'll I've I'd God God's Lord Jesus Christ Christmas Monday Tuesday Wednesday
    Thursday Friday Saturday Sunday January February April June July August September October
    November December Paris London Rome Spain France Mexico America California Hollywood Texas
    Tennessee Memphis Georgia Carolina Chicago Mississippi Broadway""".split()
_SLANG = frozenset("gonna wanna gotta ain't baby babe girl got cause y'all gon".split())
_DICTIONS = {
    POEMS: ln.Diction.POEM,
    "hymn-lyrics": ln.Diction.HYMN,
    MODEL_WRITTEN: ln.Diction.VERSE,
}
_OBJECTS = ("me", "you", "it", "him", "her", "us", "them")


def word_list(uses: Counter[str], spelling: Sequence[str]) -> list[str]:
    """The correctly spelt words that the dictionary has, commonest in songs first."""
    spelt = {word: word for word in (*spelling, *_SUNG) if re.fullmatch("[a-z']+", word)}
    spelt |= {name.lower(): name for name in _NAMES}
    return [
        spelt[word]
        for word in sorted(spelt, key=lambda word: (-uses[word], word))
        if is_known(word)
        and (len(word) > 3 or word in _SHORT)
        and (uses[word] > 1 or not word.endswith("'s"))
        and not (word in _NOT_WORDS or is_slur(word))
    ]


def phrase_list(songs: Sequence[Lyric], words: Sequence[str]) -> list[str]:
    """Endings such as "miss you", which rhyme as one word."""
    verbs = set(words) - WEAK
    endings = Counter(
        ending
        for song in songs
        for ending in {pair for line in song.lines for pair in pairwise(line[-3:])}
        if ending[0] in verbs and ending[1] in _OBJECTS
    )
    return [" ".join(ending) for ending, count in endings.most_common() if count > 2]


@torch.inference_mode()
def word_vectors(words: Sequence[str]) -> np.ndarray:
    """The embedder's main directions among the words, as small whole numbers."""
    tokenizer, model = (
        AutoTokenizer.from_pretrained(_EMBEDDER),
        AutoModel.from_pretrained(_EMBEDDER),
    )
    tokens = tokenizer(list(words))["input_ids"]
    lengths = torch.tensor(list(map(len, tokens)))
    vectors = torch.zeros(len(words), model.config.hidden_size)
    for length in lengths.unique():
        for batch in torch.nonzero(lengths == length)[:, 0].split(256):
            vectors[batch] = model(torch.tensor([tokens[i] for i in batch]))[0].mean(1)
    vectors = torch.nn.functional.normalize(vectors)
    vectors -= vectors[: ln.WORDS].mean(0)
    directions = torch.linalg.svd(vectors[: ln.WORDS], full_matrices=False).Vh[: ln.THEME_SIZE]
    kept = vectors @ directions.T
    levels = (kept / kept.abs().amax(1, keepdim=True) * _VECTOR_LEVELS).round()
    levels[ln.WORDS :] *= 0.49  # rare words are most of the file, and need less precision
    return levels.round().char().numpy()


def pair_tables(places: dict[str, int], songs: Sequence[Lyric]) -> dict[str, np.ndarray]:
    """The arrays of `Pairs`: absolute discounting, backed off to how often a word is used."""
    counts: Counter[tuple[int, int]] = Counter()
    for song in songs:
        lines = ([places.get(word, ln.RARE) for word in line] for line in song.lines)
        counts.update({p for line in lines for p in pairwise([ln.LINE_END, *line, ln.LINE_END])})
    first, second, count = np.array([(*pair, counts[pair]) for pair in sorted(counts)]).T
    size = ln.WORDS + 2
    chance = (count - _DISCOUNT) / np.bincount(first, count, size)[first]
    uses = np.bincount(second, count, size) + 1
    kept = count > 1
    return {
        "starts": first[kept].searchsorted(np.arange(size + 1)).astype(np.int32),
        "following": second[kept].astype(np.uint16),
        "log_chance": np.log(chance[kept]).astype(np.float16),
        "log_use": np.log(uses / uses.sum()).astype(np.float16),
    }


def line_arrays(
    splits: Mapping[str, Sequence[Lyric]], listed: common.WordList
) -> dict[str, np.ndarray]:
    """What `line_training.Windows` reads."""
    rng = np.random.default_rng(0)
    places = {word.lower(): place for place, word in enumerate(listed.words[: ln.WORDS])}
    rarity = np.log(listed.uses.max() / listed.uses.clip(min=1)).clip(max=6)
    arrays: dict[str, np.ndarray] = {"vectors": listed.vectors[: ln.WORDS]}
    for split, songs in splits.items():
        rows: list[tuple[int, ...]] = []
        keywords: list[np.ndarray] = []
        for song in songs:
            known = [places[word] for line in song.lines for word in line if word in places]
            if len(known) < 0.85 * sum(map(len, song.lines)):
                continue  # it is not in English
            about = _diction(song), len(keywords)
            words, counts = np.unique(known, return_counts=True)
            weight = counts**1.5 * (rarity[words] + 1e-3) ** 3
            keywords.append(rng.choice(words, _DRAWS, p=weight / weight.sum()))
            if named := [places[x] for x in song.theme if x in places and x not in WEAK]:
                keywords[-1][:_THEME_DRAWS] = np.resize(named, _THEME_DRAWS)
            for stanza in song.stanzas:
                for line in stanza:
                    ids = [places.get(word, ln.RARE) for word in line]
                    sizes = [len(listed.stresses[i]) if i < ln.WORDS else 2 for i in ids]
                    left = np.cumsum([0, *sizes[::-1]])[::-1].clip(max=ln.MOST_LEFT).tolist()
                    tokens = zip([*ids, ln.LINE_END], left, strict=True)
                    rows += [(token, n, ids[-1], *about) for token, n in tokens]
                rows.append((ln.STANZA_END, ln.LEFT_UNKNOWN, ln.RARE, *about))
        arrays[split] = np.array(rows, dtype=np.int16).T
        arrays[f"{split}_keywords"] = np.array(keywords, dtype=np.int16)
    endings = np.bincount(arrays["train"][2], minlength=ln.WORDS)[: ln.WORDS] ** 0.6
    arrays["rhymes"] = np.full((ln.WORDS + 3, _DRAWS), -1, dtype=np.int16)
    for place, (exact, near, _) in enumerate(listed.rhyme_keys[: ln.WORDS]):
        keys = listed.rhyme_keys[: ln.WORDS]
        weight = endings * ((keys[:, 0] == exact) + 0.25 * (keys[:, 1] == near))
        weight[place] = 0
        if weight.any():
            arrays["rhymes"][place] = rng.choice(ln.WORDS, _DRAWS, p=weight / weight.sum())
    return arrays


def _diction(song: Lyric) -> ln.Diction:
    words = [word for line in song.lines for word in line]
    if song.pool in _DICTIONS:
        return _DICTIONS[song.pool]
    coarse = any(is_slur(word) or is_profane(word) for word in set(words))
    if len(words) > _RAP_WORDS / (1 + coarse):
        return ln.Diction.RAP
    slang = sum(word in _SLANG for word in words) > 0.015 * len(words)
    return ln.Diction.SLANG if slang or coarse else ln.Diction.PLAIN


def write_tables(data: Path, spelling: Path, wordnet: Path) -> None:
    songs = [lyric for lyric in read_lyrics(data, "train") if lyric.pool != POEMS]
    uses = Counter(word for song in songs for word in {w for line in song.lines for w in line})
    words = word_list(uses, spelling.read_text(encoding="utf-8").split())
    plain = [word.lower() for word in words]
    forms = word_forms(plain, wordnet)
    verbs = [w for w, own in zip(plain, forms, strict=True) if any("verb" in x for x in own)]
    phrases = phrase_list(songs, verbs)
    sounds = [[s for word in parse_line(text) for s in word.syllables] for text in words + phrases]
    groups = meaning_groups(plain, wordnet)
    np.savez_compressed(
        common.FOLDER / common.FILE,
        words="\n".join(words).encode(),
        phrases="\n".join(phrases).encode(),
        stresses="\n".join(map(common.stresses, sounds)).encode(),
        uses=np.array([uses[word] for word in plain], dtype=np.uint16),
        forms=np.unique([own[0] if own else "" for own in forms], return_inverse=True)[1].astype(
            np.uint8
        ),
        profane=np.array(list(map(is_profane, plain))),
        rhyme_keys=np.array(list(map(common.rhyme_keys, sounds)), dtype=np.uint32),
        vectors=word_vectors(plain),
        meanings=np.concatenate(groups).astype(np.uint16),
        meaning_sizes=np.array(list(map(len, groups)), dtype=np.uint16),
    )
    places = {word: place for place, word in enumerate(plain[: ln.WORDS])}
    save_file(pair_tables(places, songs), common.FOLDER / pairs.FILE)
    print(f"Wrote {len(words):,} words and {len(phrases):,} phrases to {common.FOLDER}.")


def write_verse_index() -> None:
    index = originality.index_of(song.text for song in read_verse("train"))
    save_file({"bits": index.bits}, common.FOLDER / originality.VerseRuns.file)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m training.words.tables", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that `training prepare` wrote")
    parser.add_argument("--spelling", type=Path, default="/usr/share/dict/american-english")
    parser.add_argument("--wordnet", type=Path, default="/usr/share/wordnet")
    parser.add_argument("--lines", type=Path, default="runs/lines.npz", help="for line_training")
    args = parser.parse_args()
    write_tables(args.data, args.spelling, args.wordnet)
    write_verse_index()
    both = {
        "train": read_lyrics(args.data, "train") + model_written("train"),
        "valid": model_written("valid"),
    }
    np.savez_compressed(args.lines, allow_pickle=False, **line_arrays(both, common.word_list()))
