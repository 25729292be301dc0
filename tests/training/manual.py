"""The commands of docs/training.md."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]


def commands(heading):
    page = (ROOT / "docs" / "training.md").read_text(encoding="utf-8")
    block = re.search(f"# {heading}\n.*?```sh\n(.*?)```", page, re.DOTALL)[1]
    return [shlex.split(line) for line in block.splitlines()]
