"""The loss curves of a run, as a table and a picture."""

import csv
from pathlib import Path

from matplotlib.figure import Figure


def write_curves(history: list[dict[str, float]], run: Path) -> None:
    columns = list(dict.fromkeys(name for row in history for name in row))
    with (run / "losses.csv").open("w", newline="") as file:
        table = csv.DictWriter(file, columns)
        table.writeheader()
        table.writerows({name: round(value, 4) for name, value in row.items()} for row in history)

    terms = [name for name in columns if name != "step" and not name.endswith("/valid")]
    figure = Figure(figsize=(13, 6))
    figure.subplots_adjust(0.05, 0.06, 0.98, 0.94, wspace=0.3, hspace=0.3)
    for i, term in enumerate(terms, start=1):
        axes = figure.add_subplot(2, (len(terms) + 1) // 2, i, title=term)
        for name, label in ((term, "train"), (f"{term}/valid", "valid")):
            rows = [row for row in history if name in row]
            axes.plot([row["step"] for row in rows], [row[name] for row in rows], label=label)
        axes.legend()
    figure.savefig(run / "losses.png", dpi=80)
