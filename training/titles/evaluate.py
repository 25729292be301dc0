"""The three systems and two baselines, on real listeners' playlists."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from songstudio.engine.titles.titler import Titler
from songstudio.model.titles import words as w
from songstudio.model.titles.folder import TitleModel
from songstudio.model.titles.names import fingerprint
from songstudio.playlists import Playlist
from training.titles import corpora, tags
from training.titles.comparison import Comparison, likeliest_titles, table, title_losses
from training.titles.examples import ARTIST_ID, OURS, TRACK_ID, Example, keys, slotted
from training.titles.faithfulness import Judge
from training.titles.measures import ENGLISH, Meaning, Overlap, Scores
from training.titles.prepare import Prepared
from training.titles.train import encoded

CONSTANT = "my favorite songs"  # the paper's example of a title that says nothing


def evaluate(args: Namespace) -> str:
    everyone = corpora.read_corpus(args.corpora, corpora.LISTENERS)
    records = [record for record in everyone if record.split == args.split]
    # Titled as one library, and without their own titles.
    playlists = [Playlist("", "", record.tracks) for record in records]
    titler = Titler(args.model or args.run / OURS)
    judge = Judge(tags.read_table(args.corpora / tags.TABLE), titler.surveyor.atlas.genres)
    examples = []
    for record in records:
        facts = titler.surveyor.facts(record.tracks)
        examples.append(Example(record.tracks, [(w.FREE, slotted(record.title, facts))], facts))

    meaning = Meaning(args.sentbert or ENGLISH[0], args.bertscore or ENGLISH[1])
    comparison = Comparison([record.title for record in records], [Overlap(args.wordnet), meaning])
    offered: dict[str, list[list[str]]] = {}

    def add(label: str, titles: list[list[str]], losses: Sequence[float] = ()) -> None:
        offered[label] = titles
        comparison.add(label, [each[0] if each else "" for each in titles], losses)

    add(f'"{CONSTANT}"', [[CONSTANT] for _ in records])
    add(
        "Commonest genre + mix", [[f"{judge.commonest_tag(r.tracks)} mix".strip()] for r in records]
    )
    for system, label in ((TRACK_ID, "Track ID"), (ARTIST_ID, "Artist ID")):
        if (args.run / system).exists():
            model = TitleModel.load(args.run / system)
            rows = encoded(system, model, examples)
            add(label, [[t] for t in likeliest_titles(model, rows)], title_losses(model, rows))
            if system == ARTIST_ID:
                rows = encoded(system, replace(model, ids={}), examples)
                hidden = [[t] for t in likeliest_titles(model, rows)]
                add(f"{label}, IDs hidden", hidden, title_losses(model, rows))
    trained = set(titler.model.ids)
    for label in ("Ours", "Ours, IDs hidden"):
        losses = title_losses(titler.model, encoded(OURS, titler.model, examples))
        add(label, [result.titles for result in titler.title(playlists)], losses)
        titler.model.ids.clear()
    # What is left is the rules and the phrasebook: every word that may come next is as likely.
    for weights in titler.model.network.head.parameters():
        weights.zero_()
    add("Ours, network off", [result.titles for result in titler.title(playlists)])

    words = corpora.read_words(args.corpora / corpora.MUSIC_WORDS)
    filtered = [n for n, record in enumerate(records) if corpora.passes_filter(record, words)]
    strangers = [
        n
        for n, record in enumerate(records)
        if trained.isdisjoint(map(fingerprint, keys(ARTIST_ID, record.tracks)))
    ]
    conduct = {label: _conduct(judge, titles, playlists) for label, titles in offered.items()}
    genred = [n for n, record in enumerate(records) if judge.agrees(record.title, record.title)]
    for label, titles in offered.items() if genred else ():
        agreed = (judge.agrees("".join(titles[n][:1]), records[n].title) for n in genred)
        conduct[label][f"listener's genre, of the {len(genred)} who name one"] = fmean(agreed)
    return "\n\n".join(
        [
            comparison.on(f"All of {args.split}", range(len(records))),
            comparison.on("Those that pass the paper's filter", filtered),
            comparison.on("Those with no artist that has a trained ID", strangers),
            table("Shares of suggestions, and of playlists", conduct),
            *comparison.by_frequency(examples, Prepared.load(args.run).train),
        ]
    )


def _conduct(judge: Judge, offered: list[list[str]], playlists: list[Playlist]) -> Scores:
    verdicts = [judge.verdicts(t, p.tracks) for t, p in zip(offered, playlists, strict=True)]
    half_known = [
        each
        for each, p in zip(verdicts, playlists, strict=True)
        if judge.known_share(p.tracks) >= 0.5
    ]
    scores = {
        "faithful": fmean(v.faithful for each in verdicts for v in each),
        "specific": fmean(v.specific for each in verdicts for v in each),
        "distinct top titles": len({t[0].lower() for t in offered if t}) / len(offered),
    }
    if half_known and any(len(titles) > 1 for titles in offered):
        enough = (sum(v.specific for v in each) >= 2 for each in half_known)
        scores["two specific, of those half known"] = fmean(enough)
    return scores
