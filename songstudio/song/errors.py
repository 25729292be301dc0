"""The one error that is meant for the writer's eyes."""


class SongError(Exception):
    """A problem that the writer can mend. The message is one plain line: cause, then remedy."""


def require_range(name: str, value: float, lowest: float, highest: float) -> None:
    if not lowest <= value <= highest:
        raise SongError(f"{name} must be from {lowest} to {highest}, not {value}.")
