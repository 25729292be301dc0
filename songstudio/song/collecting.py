"""Holds off Python's search for reference cycles while many objects are made."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collection_paused() -> Iterator[None]:
    """Songs and parsed files hold no cycles, and looking for some took a quarter of the time."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@contextmanager
def loading_for_good() -> Iterator[None]:
    """For torch and a model, whose objects no later collection need visit, even that at exit."""
    with collection_paused():
        yield
        gc.freeze()
