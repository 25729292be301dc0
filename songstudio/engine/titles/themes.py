"""What the names of a playlist's tracks have in common."""

import re
from collections import Counter
from collections.abc import Collection

# theme: the words that show it, and the share of tracks that must have one
THEMES = {
    "christmas": (
        "christmas xmas santa jingle sleigh noel noël navidad mistletoe reindeer snowman "
        "weihnachten rudolph merry",
        0.3,
    ),
    "love": ("love loves lover lovers loving lovin loved", 0.3),
    "heartache": (
        "sad cry crying tears alone lonely hurt hurts sorry goodbye miss broken heartbreak",
        0.3,
    ),
    "sun": ("sun sunny sunshine sunlight sunrise sunset sunflower sunning sunburn suns", 0.3),
    "rain": ("rain rains rainy raining raindrops storm stormy thunder umbrella", 0.3),
    "summer": ("summer summers summertime", 0.3),
    "winter": ("winter snow snowfall frost december", 0.35),
    "night": ("night nights midnight tonight moon moonlight", 0.35),
    "road": ("road roads highway drive driving car ride", 0.35),
    "home": ("home hometown homeward", 0.35),
    "fire": ("fire burn burning flame flames", 0.35),
    "sea": ("sea ocean waves river water tide beach", 0.35),
    "colours": ("blue red yellow green purple pink orange gold golden black white", 0.5),
    "sleep": ("sleep sleeping lullaby lullabies bedtime", 0.35),
    "workout": ("workout tabata cardio hiit", 0.35),
    "remixes": ("remix rmx remixed rework bootleg", 0.5),
    "unplugged": ("acoustic unplugged stripped", 0.4),
    "live": ("live", 0.6),
}
# These set the mood themselves, so the one that goes with the genre would jar.
MOODS = ("christmas", "heartache", "sleep", "workout")
_THEME_OF = {word: theme for theme, (words, _) in THEMES.items() for word in words.split()}
_WORD = re.compile(r"[^\W\d_]+")
_FEWEST_TRACKS = 3
_FESTIVE = {"holiday", "christmas"}  # as stores tag it


def theme_of(names: Collection[str], genres: Collection[str]) -> str | None:
    """`names` are distinct, so that one song played three times makes no theme."""
    if 2 * sum(genre.lower() in _FESTIVE for genre in genres) > len(genres):
        return "christmas"
    counts: Counter[str] = Counter()
    for name in names:
        if shown := _THEME_OF.keys() & _WORD.findall(name.lower()):
            counts.update({_THEME_OF[word] for word in shown})
    for theme, (_, share) in THEMES.items():
        if counts[theme] >= max(_FEWEST_TRACKS, share * len(names)):
            return theme
    return None
