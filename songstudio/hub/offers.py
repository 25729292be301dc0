"""The models that can be downloaded, with what a writer needs to know before saying yes."""

import re
from dataclasses import dataclass, replace

from songstudio.song import SongError

SHARD_INDEX = "model.safetensors.index.json"
# Data only: no code and no pickles.
_LANGUAGE_MODEL_FILES = (
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.json",
    "merges.txt",
    "chat_template.jinja",
    "model.safetensors",
    "model-*-of-*.safetensors",
    SHARD_INDEX,
)


@dataclass(frozen=True)
class Offer:
    """The files of `repo`, directly inside its `folder`, that match `patterns`.

    A copy is complete once each of `needs` matches a file. `size_bytes` is 0 if not known.
    `revision` is the commit that we have tested, or None for the newest.
    """

    title: str
    repo: str
    patterns: tuple[str, ...]
    needs: tuple[str, ...]
    size_bytes: int = 0
    licence: str = "as stated on the model's page"
    folder: str = ""
    revision: str | None = None


def language_model(repo: str) -> Offer:
    if not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", repo, re.ASCII):
        raise SongError(f"{repo!r} is no model's name. Write it like HuggingFaceTB/SmolLM2-135M.")
    needs = ("config.json", "tokenizer.json", "model*.safetensors")
    return Offer("language model", repo, _LANGUAGE_MODEL_FILES, needs)


def size_text(size_bytes: int) -> str:
    return f"{size_bytes / 1e9:.1f} GB" if size_bytes >= 1e9 else f"{size_bytes / 1e6:.0f} MB"


VOICE = Offer(
    "singing voice",
    "rhasspy/piper-voices",
    patterns=("*.onnx", "*.onnx.json"),
    needs=("*.onnx", "*.onnx.json"),
    size_bytes=63_536_351,
    licence="MIT, trained on public-domain recordings",
    folder="en/en_US/ljspeech/medium",
    revision="787e2bde51f316fdd6727dbe37b765f37c766413",
)

MALE_VOICE = replace(
    VOICE, title="male voice", size_bytes=63_536_344, folder="en/en_US/john/medium"
)

LYRICS = replace(
    language_model("HuggingFaceTB/SmolLM2-360M-Instruct"),
    title="lyric model",
    size_bytes=727_051_918,
    licence="Apache-2.0",
    revision="a10cc1512eabd3dde888204e902eca88bddb4951",
)
