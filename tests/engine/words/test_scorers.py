import json
import os
import shutil
import subprocess
import sys
from contextlib import nullcontext

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, BloomConfig

from songstudio.engine.words import language_model, prompts, torch_decoder
from songstudio.engine.words.lexicon import load_lexicon
from songstudio.engine.words.line_scorer import LineScorer
from songstudio.engine.words.options import LyricOptions
from songstudio.engine.words.quantized import can_quantize
from songstudio.engine.words.scorer import Context, Extension, Stanza
from songstudio.engine.words.slots import find_slots
from songstudio.engine.words.songmass_scorer import SongMassScorer
from songstudio.model.codec import Conditions
from songstudio.model.lyric import Lyric, syllable_rows, word_steps
from songstudio.model.melody import note_rows
from songstudio.model.phrase import Phrase
from songstudio.song import SectionKind, SongError
from songstudio.text import parse_line
from tests.engine.words.tunes import LOW, VERSE, save_tiny_model, unmarked

LINES = ("Yellow paper on the door", "Yellow morning in my heart", "I'm remembering your name")
CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("tiny"))


def context(theme="", endings=()):
    song = unmarked(LOW[:1])
    conditions, line = Conditions.of(song), song.lines[0]
    slots = find_slots(line, Phrase.of(line, song.meters, conditions.semitones), np.zeros(7))
    before = (Stanza(SectionKind.VERSE, ()),)
    return Context(slots, conditions, song.meters, theme, before, None, True, endings)


@torch.inference_mode()
def grown(scorer, contexts):
    """Each line's log chance in its context, with the lines grown side by side in two steps."""
    lines = [parse_line(text) for text in LINES]
    starts = zip(scorer.begin(contexts), lines, strict=True)
    states, heads = scorer.extend([Extension(s, 0, words[:1]) for s, words in starts], False)
    rests = [Extension(s, len(w[0].syllables), w[1:]) for s, w in zip(states, lines, strict=True)]
    return heads + scorer.extend(rests[::-1], False)[1][::-1]


@pytest.mark.parametrize(("quantized", "tolerance"), [(False, 1e-3), (True, 1.0)])
def test_the_tree_scores_as_the_language_model_does_on_each_line_alone(
    tiny, monkeypatch, quantized, tolerance
):
    assert can_quantize(tiny)
    monkeypatch.setattr(language_model, "can_quantize", lambda _: quantized)
    monkeypatch.setattr(torch_decoder, "has_bfloat16", lambda _: False)
    scorer = language_model.LanguageModel(tiny, "tiny", load_lexicon(), CPU)
    model = AutoModelForCausalLM.from_pretrained(tiny)
    tokenizer = AutoTokenizer.from_pretrained(tiny)
    # The second round keeps a part of the cache from the first, and outgrows it.
    for themes in (("snow", "rain", "rain"), ("rain", "rain on the roof " * 30, "hail")):
        contexts, expected = list(map(context, themes)), []
        for text, prompt in zip(LINES, map(prompts.song_so_far, contexts), strict=True):
            ids = torch.tensor(tokenizer(prompt + text)["input_ids"])
            chances = model(ids[None]).logits[0, :-1].log_softmax(-1).gather(1, ids[1:, None])
            expected.append(chances[len(tokenizer(prompt)["input_ids"]) - 1 :].sum().item())
        assert grown(scorer, contexts) == pytest.approx(expected, abs=tolerance)


def test_the_tree_scores_as_songmass_does_on_each_line_alone(engine):
    model, slots = engine.models.songmass, context().slots
    network = model.network
    notes = torch.from_numpy(note_rows(slots.sung, 7, 0)).long()[None]
    source, expected = network.lyric_decoder.source(network.encode_melody(notes)), []
    for text in LINES:
        line = slots.sung_to(parse_line(text))
        steps, words = word_steps(syllable_rows(line, Lyric.of(line), model.vocabulary, 0))
        state, _ = network.lyric_decoder(
            network.word_embedding(torch.tensor(steps[None]).long()), source
        )
        chances = network.word_logits(state[0]).log_softmax(-1)
        expected.append(sum(chances[i, word].item() for i, word in enumerate(words) if word >= 0))
    scorer = SongMassScorer(model, load_lexicon())
    assert grown(scorer, [context()] * 3) == pytest.approx(expected, abs=1e-3)


@torch.inference_mode()
def test_a_critic_sees_the_same_states_in_eight_bits(tiny, monkeypatch):
    def views(quantized):
        monkeypatch.setattr(language_model, "can_quantize", lambda _: quantized)
        scorer = language_model.LanguageModel(tiny, "tiny", load_lexicon(), CPU)
        (start,) = scorer.begin([context()])
        lines = [Extension(start, 0, parse_line(text)) for text in LINES]
        return scorer.views(scorer.extend(lines, False)[0])

    assert views(True) == pytest.approx(views(False), abs=0.3)


@torch.inference_mode()
def test_the_line_model_heads_for_the_word_that_it_is_given():
    lexicon = load_lexicon()
    scorer, places = LineScorer(lexicon), np.array(lexicon.places(parse_line("open falling")))
    states = scorer.begin([context(endings=(lexicon.place(word),)) for word in ("door", "rain")])
    opening = parse_line("Waiting by the")
    states, _ = scorer.extend([Extension(state, 0, opening) for state in states], False)
    door, rain = scorer.guidance(states, places)
    assert door[0] > rain[0] and rain[1] > door[1]


def test_a_language_model_in_a_folder_writes_by_the_same_rules(engine, tiny):
    options = LyricOptions(model=str(tiny), theme="rain", include=("train",), seed=1)
    song = engine.words.write(unmarked(VERSE), options)
    assert all(line.sung for line in song.lines) and engine.words.writer(options) == str(tiny)
    assert "train" in " ".join(line.text for line in song.lines).lower()
    assert engine.words.write(song, options, [1]).lines[1].text != song.lines[1].text


@pytest.mark.parametrize("damage", ["cut", "layers", "code", "pickle", "kind"])
def test_a_bad_folder_is_refused_without_running_its_code(engine, tiny, tmp_path, damage):
    folder = shutil.copytree(tiny, tmp_path / "model")
    config, weights = json.loads((folder / "config.json").read_text()), folder / "model.safetensors"
    (folder / "ours.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    if damage == "cut":
        weights.write_bytes(weights.read_bytes()[:5000])
    elif damage == "layers":
        config["num_hidden_layers"] = 3
    elif damage == "code":
        config |= {"model_type": "ours", "auto_map": {"AutoConfig": "ours.Config"}}
    elif damage == "kind":
        other = BloomConfig(vocab_size=700, hidden_size=8, n_layer=1, n_head=1)
        AutoModelForCausalLM.from_config(other).save_pretrained(folder)
        config = other.to_dict()
    else:
        weights.rename(folder / "pytorch_model.bin")
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(SongError, match="not a usable language model"):
        engine.words.write(unmarked(VERSE), LyricOptions(model=str(folder)))
    assert not (tmp_path / "ran").exists()
    assert engine.words.write(unmarked(LOW), LyricOptions(model="bundled")).lines[0].sung


@pytest.mark.parametrize(
    ("kind", "sizes", "usable"),
    [
        ("bert", {"intermediate_size": 32}, False),
        ("gpt_neo", {"attention_types": [[["global", "local"], 1]], "num_layers": 2}, False),
        ("gpt2", {}, True),
        ("qwen2", {"intermediate_size": 32, "num_key_value_heads": 2}, True),
        ("qwen3", {"intermediate_size": 32, "num_key_value_heads": 2}, True),
    ],
)
def test_a_model_that_would_score_wrongly_is_refused(tiny, tmp_path, kind, sizes, usable):
    folder = shutil.copytree(tiny, tmp_path / "model")
    small = {"vocab_size": 700, "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, **small, **sizes)
    AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    with nullcontext() if usable else pytest.raises(SongError, match="the search cannot run"):
        language_model.LanguageModel(folder, kind, load_lexicon(), CPU)


@pytest.mark.parametrize(("first", "threads"), [("songstudio", b"2"), ("torch", b"1")])
def test_threads_are_shared_only_if_they_will_not_spin(first, threads):
    program = (
        f"import {first}, torch; from songstudio.engine.runtime import decoding\n"
        "torch.set_num_threads(2)\nwith decoding(threaded=True): print(torch.get_num_threads())"
    )
    env = {name: value for name, value in os.environ.items() if name != "OMP_WAIT_POLICY"}
    assert subprocess.check_output([sys.executable, "-c", program], env=env).strip() == threads
