"""Words that are never suggested, and those that are only on request. A writer's own are free."""

import re

from songstudio.text.letters import fold

_ENDINGS = "(?:s|z|es|ed|ing|in|er|ers|y|ies)?"
# A few of these have a harmless sense too, which a line of a song cannot be trusted to show.
_SLURS = re.compile(
    r".*(?:nigg|niga|faggot).*|(?:"
    "negro|negress|coon|darky|darkie|darkey|pickaninny|sambo|mammy|mulatto|jigaboo|blackface|"
    "chink|chinky|chinaman|chinamen|gook|jap|coolie|paki|raghead|towelhead|"
    "spic|spick|wetback|beaner|dago|wop|polack|kraut|honky|honkey|whitey|"
    "kike|yid|heeb|gypsy|gipsy|gypsie|gipsie|gyp|gypped|gypping|gyppo|squaw|redskin|injun|eskimo|"
    "fag|faggy|fagot|dyke|homo|lesbo|queer|tranny|trannie|shemale|"
    "retard|tard|spaz|spazz|spazzing|spastic|mongoloid|midget|cripple|crippled"
    r")(?:s|z|es|ed)?"
)
_PROFANITY = re.compile(
    r".*(?:fuck|fuk|shit|bitch|cunt|damn|dammit|asshole|jackass|badass|dumbass|porn|whore|"
    r"arsehole|dickhead|cocksuck).*|(?:"
    "ass|arse|dick|cock|pussy|pussies|puss|twat|tit|titty|titties|boob|clit|coochie|prick|dong|"
    "piss|crapp?|bastard|slut|slutty|ho|hoe|hooker|pimp|thot|skank|wank|bollocks|bugger|"
    "cumm?|jizz|semen|skeet|blowjob|dildo|horny|orgasm|shagg?|hump|nipple|penis|vagina|butt|booty|"
    "booties|panties|panty|sex|sexual|erotic|foreplay|rape|raped|raping|rapist|molest|"
    "prostitute|stripper|motherf|mutha"
    f"){_ENDINGS}"
)
_HARMLESS = re.compile(
    r"\b(?:butters?|cock(?:y|er)|cumin|shaggy|spice[sd]|shenanigans?|snigger\w*|"
    r"honky[- ]tonks?|(?:heigh|hey|hi|gung)[- ]ho|ho[- ]hum)\b"
)


def is_slur(text: str) -> bool:
    return _has(_SLURS, text)


def is_profane(text: str) -> bool:
    return _has(_PROFANITY, text)


def _has(pattern: re.Pattern[str], text: str) -> bool:
    """In any word of the text, or in any part of one that a hyphen or other mark sets off."""
    text = _HARMLESS.sub(" ", fold(text))
    words = re.sub(r"[^a-z'\s]", "", text).split() + re.findall("[a-z]+", text)
    return any(map(pattern.fullmatch, words))
