"""The paper's measures, from the libraries in which they are usually computed."""

import warnings
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from songstudio.model.titles.words import tokens

# The paper's, but for RoBERTa-base in place of its large sibling.
ENGLISH = ("sentence-transformers/all-MiniLM-L6-v2", "FacebookAI/roberta-base")
KOREAN = ("klue/roberta-small", "beomi/kcbert-base")
_BERTSCORE_DEPTH = 0.8  # bert-score's tuned layers lie about this far up their models

Scores = dict[str, float]


class _Words:
    """For ROUGE, whose own tokenizer drops every letter that is not ASCII."""

    @staticmethod
    def tokenize(title: str) -> list[str]:
        return [word for word in tokens(title.lower()) if word not in ",:&"]


class _NoSynonyms:
    """In WordNet's place, which NLTK would have to download, and which knows no Korean."""

    @staticmethod
    def synsets(word: str) -> list[object]:
        return []


class Overlap:
    def __init__(self, wordnet: bool = False) -> None:
        from rouge_score.rouge_scorer import RougeScorer

        self._rouge = RougeScorer(["rouge1", "rouge2"], tokenizer=_Words())
        self._synonyms = {} if wordnet else {"wordnet": _NoSynonyms()}

    def __call__(self, titles: Sequence[str], references: Sequence[str]) -> list[Scores]:
        return [self._pair(*pair) for pair in zip(titles, references, strict=True)]

    def _pair(self, title: str, reference: str) -> Scores:
        from nltk.translate.bleu_score import sentence_bleu
        from nltk.translate.meteor_score import single_meteor_score

        ours, theirs = _Words.tokenize(title), _Words.tokenize(reference)
        rouge = self._rouge.score(reference, title)
        with warnings.catch_warnings(action="ignore"):  # about pairs with nothing in common
            return {
                "BLEU-1": sentence_bleu([theirs], ours, (1,)),
                "BLEU-2": sentence_bleu([theirs], ours, (0.5, 0.5)),
                "ROUGE-1": rouge["rouge1"].fmeasure,
                "ROUGE-2": rouge["rouge2"].fmeasure,
                "METEOR": single_meteor_score(theirs, ours, **self._synonyms),
            }


class Meaning:
    """Downloads its two encoders on first use. Each text and each pair is scored once."""

    def __init__(self, sentbert: str, bertscore: str) -> None:
        from bert_score import BERTScorer
        from sentence_transformers import SentenceTransformer
        from transformers import AutoConfig

        self._sentences = SentenceTransformer(sentbert)
        depth = round(_BERTSCORE_DEPTH * AutoConfig.from_pretrained(bertscore).num_hidden_layers)
        self._scorer = BERTScorer(bertscore, num_layers=depth, nthreads=0)
        self._scores: dict[tuple[str, str], Scores] = {}

    def __call__(self, titles: Sequence[str], references: Sequence[str]) -> list[Scores]:
        pairs = [(a.lower(), b.lower()) for a, b in zip(titles, references, strict=True)]
        # No title at all earns nothing.
        self._scores |= {p: {"BERTScore": 0.0, "SentBERT": 0.0} for p in pairs if not all(p)}
        if new := sorted(set(pairs) - self._scores.keys()):
            texts = sorted({text for pair in new for text in pair})
            encoded = self._sentences.encode(texts, normalize_embeddings=True)
            vectors = dict(zip(texts, np.asarray(encoded), strict=True))
            f1 = self._scorer.score([a for a, _ in new], [b for _, b in new])[2].tolist()
            for (a, b), score in zip(new, f1, strict=True):
                self._scores[a, b] = {
                    "BERTScore": score,
                    "SentBERT": float(vectors[a] @ vectors[b]),
                }
        return [self._scores[pair] for pair in pairs]


def distinct(titles: Sequence[str], n: int) -> float:
    words = map(_Words.tokenize, titles)
    grams = [tuple(title[k : k + n]) for title in words for k in range(len(title) - n + 1)]
    return len(set(grams)) / len(grams) if grams else 0.0


def summary(titles: Sequence[str], scores: Sequence[Scores]) -> Scores:
    means = {name: fmean(each[name] for each in scores) for name in scores[0]}
    return means | {f"distinct-{n}": distinct(titles, n) for n in (1, 2, 3)}


def quartiles(values: Sequence[float]) -> list[list[int]]:
    """The positions of the lowest quarter of `values`, then of the next, and so on."""
    return [part.tolist() for part in np.array_split(np.argsort(values, kind="stable"), 4)]
