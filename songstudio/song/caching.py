"""A cached property that no thread ever waits for."""

from collections.abc import Callable
from typing import Generic, TypeVar

Owner = TypeVar("Owner")
Value = TypeVar("Value")


class cached(Generic[Owner, Value]):
    """As `functools.cached_property`, which in Python 3.11 has one lock for all objects.

    A helper thread that paused with that lock would stop the window.
    """

    def __init__(self, compute: Callable[[Owner], Value]) -> None:
        self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

    def __get__(self, owner: Owner, _class: type | None = None) -> Value:
        if owner is None:
            return self  # type: ignore[return-value]
        value: Value = vars(owner).setdefault(self._name, self._compute(owner))
        return value
