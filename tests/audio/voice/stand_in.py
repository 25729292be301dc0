"""A tiny model with a Piper voice's inputs and outputs: vowels buzz, and s hisses."""

import json
from dataclasses import replace

import numpy as np
import onnx.parser
from onnx import numpy_helper

from songstudio.song import Line, Link, Note, Section, Song, Tempo
from songstudio.text import parse_line

RATE, HOP = 22_050, 256
VOWELS = "aeiouæɐɑɒɔəɚɛɜɪʊʌː"
SYMBOLS = "_^$ ,.ˈˌ" + VOWELS + "bdfhjklmnpstvwzðŋɡɹʃʒθ"
_GRAPH = """
<ir_version: 8, opset_import: ["" : 15]>
piper (int64[1, N] input, int64[1] input_lengths, float[3] scales) => (float[F, H] output)
<int64 zero = {0}, float nought = {0}, float one = {1}, int64[1] last = {-1},
 int64[3] shape = {1, 1, -1}> {
    ids = Reshape(input, last)
    exact = Gather(durations, ids)
    shaped = Reshape(exact, shape)
    lengths = Ceil(shaped)
    flat = Reshape(lengths, last)
    ends = CumSum(flat, zero)
    total = ReduceSum <keepdims = 0> (flat)
    frames = Range(nought, total, one)
    column = Unsqueeze(frames, last)
    passed = GreaterOrEqual(column, ends)
    counted = Cast <to = 7> (passed)
    places = ReduceSum <keepdims = 0> (counted, last)
    symbols = Gather(ids, places)
    output = Gather(sounds, symbols)
}
"""


def build(folder, name="tiny", language="en"):
    """Blanks take no time, and each symbol repeats one frame of its sound."""
    harmonics = np.arange(1, 40)[:, None]
    buzz = (0.1 / harmonics * np.sin(4 * np.pi * harmonics * np.arange(HOP) / HOP)).sum(axis=0)
    hiss = np.diff(np.random.default_rng(0).normal(0, 0.02, HOP + 2), 2)
    sounds = [buzz if s in VOWELS else hiss if s == "s" else hiss / 1000 for s in SYMBOLS]
    durations = [0 if s in "_ ˈˌ" else 7.5 for s in SYMBOLS]
    model = onnx.parser.parse_model(_GRAPH)
    for key, table in (("sounds", sounds), ("durations", durations)):
        model.graph.initializer.append(numpy_helper.from_array(np.float32(table), key))
    folder.mkdir(exist_ok=True, parents=True)
    onnx.save(model, folder / f"{name}.onnx")
    settings = {
        "audio": {"sample_rate": RATE},
        "espeak": {"voice": language},
        "phoneme_id_map": {symbol: [i] for i, symbol in enumerate(SYMBOLS)},
    }
    (folder / f"{name}.onnx.json").write_text(json.dumps(settings))
    return folder


def sung_line(text, pitches, start=480, length=480, links=None):
    """A note for each syllable, unless `links` gives (first note, count) or None for each."""
    notes = [Note(start + i * length, length, pitch) for i, pitch in enumerate(pitches)]
    line = Line(parse_line(text))
    links = links or [(i, 1) for i in range(len(line.syllables))]
    return line.with_notes(notes, [link and Link(*link) for link in links])


def song_of(*lines, bpm=120):
    return replace(Song((Section("", lines),)), tempos=(Tempo(bpm),))


def hiss_of(samples):
    """How much of a sound is as high as an s, which no instrument here is."""
    mono = samples.reshape(len(samples), -1)[:, 0] / 2**15
    spectrum = np.abs(np.fft.rfft(mono * np.hanning(len(mono)))) / len(mono)
    hertz = np.fft.rfftfreq(len(mono), 1 / 44_100)
    return float(np.linalg.norm(spectrum[(hertz > 7500) & (hertz < 11_000)]))
