"""The models that write words, and their weights beside each other."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch

from songstudio.engine.words import line_scorer, originality
from songstudio.engine.words.beam import Ensemble
from songstudio.engine.words.critic import critic_of
from songstudio.engine.words.lexicon import Lexicon, load_lexicon
from songstudio.engine.words.line_network import WORDS
from songstudio.engine.words.line_scorer import LineScorer
from songstudio.engine.words.pairs import Floats
from songstudio.engine.words.songmass_scorer import SongMassScorer
from songstudio.model.folder import Model
from songstudio.model.location import BUNDLED
from songstudio.text import common, parse_line

if TYPE_CHECKING:
    from songstudio.engine.words.language_model import LanguageModel

_SONGMASS_SHARE = 0.5  # beside the line model
_LINE_SHARE = 0.2  # beside a language model
_NAMED, _ECHOED = 1.5, 0.5  # how related the theme's own words are; a language model echoes them
_NEIGHBOURS, _NEAREST, _FURTHEST = 40, 0.35, 0.15  # and how related those of like meaning


@dataclass(frozen=True)
class WordModels:
    name: str
    ensemble: Ensemble
    line: LineScorer
    songmass: SongMassScorer
    lexicon: Lexicon
    known_runs: tuple[originality.WordRuns, ...]
    language: "LanguageModel | None" = None

    @classmethod
    def bundled(cls, model: Model, folder: Path) -> "WordModels":
        """With the song model that was loaded from a folder."""
        lexicon = load_lexicon()
        line, songmass = LineScorer(lexicon), SongMassScorer(model, lexicon)
        scorers = [(line, 1 - _SONGMASS_SHARE), (songmass, _SONGMASS_SHARE)]
        critic = critic_of(common.FOLDER / line_scorer.FILE)
        return cls(
            "the bundled model" if folder == BUNDLED else str(folder),
            Ensemble(scorers, critic, width=12, rhyme_width=20, boldness=0.6, luck=0.7),
            line,
            songmass,
            lexicon,
            originality.known_runs(folder),
        )

    def led_by(self, name: str, folder: Path, device: torch.device) -> "WordModels":
        """With the pretrained language model in a folder."""
        from songstudio.engine.words.language_model import LanguageModel  # it needs onnxruntime

        language = LanguageModel(folder, name, self.lexicon, device)
        scorers = [(language, 1 - _LINE_SHARE), (self.line, _LINE_SHARE)]
        critic = critic_of(folder)
        ensemble = Ensemble(scorers, critic, width=8, rhyme_width=36, boldness=1.0)
        return replace(self, name=name, ensemble=ensemble, language=language)

    def related(self, theme: str) -> Floats:
        """For each word of the lexicon, how much it brings the theme to mind."""
        lexicon, related = self.lexicon, np.zeros(self.lexicon.size)
        if theme and self.language:
            related += self.language.related(theme)
        elif (meaning := lexicon.listed.meaning(theme)).any():
            likeness = (
                lexicon.listed.vectors[: WORDS // 2] @ meaning * lexicon.content[: WORDS // 2]
            )
            related[np.argsort(-likeness)[:_NEIGHBOURS]] = np.linspace(
                _NEAREST, _FURTHEST, _NEIGHBOURS
            )
        named = lexicon.places(parse_line(theme, strict=False))
        related[named] = (_ECHOED if self.language else _NAMED) * lexicon.content[named]
        return related
