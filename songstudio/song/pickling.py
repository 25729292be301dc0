"""Quick pickling. A song crosses to another process for every request, and after every edit."""

import copyreg
import os
import pickle
from itertools import count
from operator import attrgetter
from typing import Any, TypeVar
from weakref import WeakValueDictionary

Class = TypeVar("Class", bound=type[Any])

_alive: WeakValueDictionary[bytes, object] = WeakValueDictionary()
_serials = count()


def pickled_by_fields(kind: Class) -> Class:
    """For a dataclass. It is several times as quick as the default, and leaves caches behind."""
    fields = attrgetter(*kind.__match_args__)
    copyreg.pickle(kind, lambda self: (kind, fields(self)))
    return kind


def pickled_once(kind: Class) -> Class:
    """For a frozen dataclass, whose objects then keep their pickles.

    One that a process still holds is not built again when it arrives there. So sending an edited
    song costs little more than the edit, and an answer shares the lines that were asked about.
    """
    fields = attrgetter(*kind.__match_args__)

    def reduce(self: object) -> tuple[Any, ...]:
        if (data := vars(self).get("_pickle")) is None:
            identity = os.getpid(), next(_serials)  # equal objects stay apart
            data = _remember(self, pickle.dumps((identity, kind, fields(self))))
        return _unpickled, (data,)

    copyreg.pickle(kind, reduce)
    return kind


def _unpickled(data: bytes) -> object:
    if (value := _alive.get(data)) is None:
        _, kind, fields = pickle.loads(data)
        _remember(value := kind(*fields), data)
    return value


def _remember(value: object, data: bytes) -> bytes:
    _alive[data] = value
    vars(value)["_pickle"] = data
    return data
