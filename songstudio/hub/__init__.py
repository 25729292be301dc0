"""Models that are not bundled: finding them, and fetching them from the Hugging Face hub.

Only `download` and `Transfer` use the network. Models are kept in the hub's usual cache.
"""

from songstudio.hub.offers import LYRICS, MALE_VOICE, VOICE, Offer, language_model, size_text
from songstudio.hub.store import find, missing
from songstudio.hub.transfer import Progress, Transfer, download

__all__ = [
    "LYRICS",
    "MALE_VOICE",
    "VOICE",
    "Offer",
    "Progress",
    "Transfer",
    "download",
    "find",
    "language_model",
    "missing",
    "size_text",
]
