"""`python -m training.word_tables CORPORA`: the list of common words, and which follow which.

Everything is counted in songs, not in uses, so that a chorus counts once and no pair of words is
kept that only one song has.
"""

# Lists of words read best as running text.
# ruff: noqa: SIM905

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from songstudio.engine.words import pairs
from songstudio.formats import write_atomically
from songstudio.text import common, heading, is_known, plain
from songstudio.text.decency import is_slur
from training.data.corpora import LYRIC_POOLS, of_split, read_records

_FEWEST_SONGS, _FEWEST_SUNG = 4, 2  # the rest may be poems, whose spelling can be antique
_DISCOUNT = 0.85
# The dictionary knows many scraps, so a word of up to three letters must be one of these.
_SHORT = frozenset(
    """a i ace act add age ago aid aim air all am an and any are ark arm art as ash ask ass at ate
    awe axe bad bag ban bar bat bay be bed bee beg bet bid big bit bow box boy bud bug bus but buy
    by bye cab can cap car cat cop cow cry cue cup cut dad day den dew did die dig dim dip do dog
    dot dry due dug dye ear eat ebb egg ego elm end era eve eye fan far fat fed fee few fig fir fit
    fix fly foe fog for fox fun fur gap gas gem get gin go god got gum gun gut guy had has hat hay
    he her hey hid him hip his hit hop hot how hue hug hum hut i'd i'm ice icy if ill in ink inn is
    it its ivy jam jar jaw jet job joy key kid kin lad lap law lay led leg let lid lie lip lit log
    lot low mad man map may me men met mid mix mom mud my nap net new no nod nor not now oak odd
    of off oh oil old on one or our out owe owl own pan pay pen pet pie pin pit pop pot put rag ran
    rat raw ray red rid rim rip rob rod rot row rub rug rum run rye sad sat saw say sea see set sew
    sex she shy sin sip sir sit six sky sly so sob son sow spy sum sun tag tan tap tax tea ten the
    thy tie tin tip to toe ton too top toy try two up us use van vow war was wax way we web wed wet
    who why win wit woe won yes yet you zoo""".split()
)
_NOT_WORDS = frozenset(
    """verse chorus intro outro refrain repeat instrumental interlude feat vamp whoa woah oooh whoo
    cant wont thru alot noone nite tonite thang betta playa balla neva nother bove tween twas twill
    twixt bout ya'll c'est mayne bada deja tonk kung nina ella calle milli trois hasta loca badu
    bach lama cara khalid elizabeth fletcher fetty mula abba trey coco dada nana mackin youse amour
    socalled brandnew blueeyed parttime alltime asia buddha congo russian dutch cajun nitty bitty
    tock lotta oughta wert lightfoot youngblood doin goin bein lyin dyin fore
    blacks mens mans ting blowed serena johnny's yous
    dont aint didnt thats whats youre theyre""".split()
)
_NAMES = """I I'm I'll I've I'd God God's Lord Jesus Christ Christmas Monday Tuesday Wednesday
    Thursday Friday Saturday Sunday April June July September December Paris London California
    Hollywood""".split()
# Capitals in hymns are reverence, so these are no names.
_REVERED = """thee king father father's savior savior's lamb master almighty prince hallelujah ray
    bay captain gospel lily queens uncle phantom central northern islands states valentine windy
    muse poets manners ruby mercury healer""".split()


def word_list(songs: Sequence[str], poems: Sequence[str]) -> list[str]:
    sung, read = (
        Counter(word for text in texts for word in set(map(plain, text.split())))
        for texts in (songs, poems)
    )
    capitals: Counter[str] = Counter()  # uses with a capital, less those without, inside lines
    for text in songs:
        for row in text.splitlines():
            for token in row.split()[1:]:
                capitals[plain(token)] += token[0].isupper() - token[0].islower()
    spellings = {word.lower(): word for word in _NAMES + _REVERED}
    return [
        spellings.get(word, word)
        for word in sorted(sung, key=lambda word: (-sung[word], word))
        if sung[word] >= _FEWEST_SUNG
        and sung[word] + read[word] >= _FEWEST_SONGS
        and (capitals[word] <= 0 or word in spellings)
        and _is_word(word)
    ]


def pair_tables(words: Sequence[str], songs: Sequence[str]) -> dict[str, np.ndarray]:
    """The arrays of `Pairs`: absolute discounting, backed off to how often a word is used."""
    places = {word.lower(): place for place, word in enumerate(words)}
    edge, other = len(words) + pairs.EDGE, len(words) + pairs.OTHER
    counts: Counter[tuple[int, int]] = Counter()
    for text in songs:
        rows = (row for row in set(text.splitlines()) if row.strip() and heading(row) is None)
        lines = ([places.get(plain(token), other) for token in row.split()] for row in rows)
        counts.update({pair for line in lines for pair in pairwise([edge, *line, edge])})
    first, second, count = np.array([(*pair, counts[pair]) for pair in sorted(counts)]).T
    size = len(words) + 2
    chance = (count - _DISCOUNT) / np.bincount(first, count, size)[first]
    uses = np.bincount(second, count, size) + 1
    kept = count > 1
    return {
        "starts": first[kept].searchsorted(np.arange(size + 1)).astype(np.int32),
        "following": second[kept].astype(np.uint16),
        "log_chance": np.log(chance[kept]).astype(np.float16),
        "log_use": np.log(uses / uses.sum()).astype(np.float16),
    }


def _is_word(word: str) -> bool:
    clipped = len(word) > 4 and word.endswith("in") and is_known(f"{word}g")  # "makin" is a name
    return (
        is_known(word)
        and bool(re.fullmatch("[a-z']+", word))
        and (len(word) > 3 or word in _SHORT)
        and not (clipped or word in _NOT_WORDS or is_slur(word))
    )


def write_tables(corpora: Path, folder: Path) -> None:
    def texts(*pools: str) -> list[str]:
        records = of_split(read_records(corpora, *pools), "train")
        return list({record["family"]: record["text"] for record in records}.values())

    songs = texts(*(pool for pool in LYRIC_POOLS if pool != "verse"))
    words = word_list(songs, texts("verse"))
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / common.WORDS, "\n".join([*words, ""]).encode())
    write_atomically(folder / pairs.FILE, save(pair_tables(words, songs)))
    print(f"Wrote {len(words):,} words to {folder}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m training.word_tables", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of corpora")
    write_tables(parser.parse_args().corpora, common.FOLDER)
