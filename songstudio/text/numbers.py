"""Numbers as the words that a singer would use."""

# Lists of words read best as running text.
# ruff: noqa: SIM905

import re

NUMBER = r"\$?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:[.:]\d+)?(?:%|(?:st|nd|rd|th|'?s)(?![a-z]))?"

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SCALES = ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"))
_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth"}
_ORDINALS |= {"eight": "eighth", "nine": "ninth", "twelve": "twelfth"}
_PARTS = re.compile(r"(\$?)([\d,]+)([.:]?)(\d*)(.*)")


def number_words(number: str) -> list[str]:
    """Spell out a match of `NUMBER`."""
    [(dollar, whole, point, fraction, ending)] = _PARTS.findall(number)
    words = _whole(whole)
    if len(fraction) == 2 and (dollar or point == ":"):
        words += _second_pair(fraction)
    elif fraction:
        words += ["point"] * (point == ".") + _digits(fraction)
    elif dollar:
        words.append("dollar" if whole == "1" else "dollars")
    last = words[-1]
    if ending == "%":
        words.append("percent")
    elif ending in ("s", "'s"):
        words[-1] = re.sub("x$", "xe", re.sub("y$", "ie", last)) + "s"
    elif ending:
        words[-1] = _ORDINALS.get(last, re.sub("y$", "ie", last) + "th")
    return words


def _whole(typed: str) -> list[str]:
    digits = typed.replace(",", "")
    is_code = len(typed) > 4 and "," not in typed and not typed.endswith("000")
    if digits.startswith("0") or len(digits) > 12 or is_code or digits == "911":
        return _digits(digits)
    if len(typed) == 4 and int(digits) % 1000 >= 10:  # read as a year
        return _cardinal(int(digits[:2])) + (_second_pair(digits[2:]) or ["hundred"])
    return _cardinal(int(digits))


def _second_pair(digits: str) -> list[str]:
    if digits == "00":
        return []
    return _digits(digits) if digits[0] == "0" else _cardinal(int(digits))


def _digits(digits: str) -> list[str]:
    return ["oh" if digit == "0" and digits != "0" else _SMALL[int(digit)] for digit in digits]


def _cardinal(number: int) -> list[str]:
    if number < 20:
        return [_SMALL[number]]
    for size, name in _SCALES:
        if number >= size:
            words, rest = [*_cardinal(number // size), name], number % size
            break
    else:
        words, rest = [_TENS[number // 10 - 2]], number % 10
    return words + (_cardinal(rest) if rest else [])
