"""Words that are never suggested, and those that are only on request. A writer's own are free."""

import re

from songstudio.text.words import plain

_ENDINGS = "(?:s|z|es|'s|ed|ing|in|er|ers|y|ies)?"
# A few of these have a harmless sense too, which a line of a song cannot be trusted to show.
_SLURS = re.compile(
    r".*(?:nigg|niga|faggot).*|(?:"
    "negro|negress|coon|darky|darkie|darkey|pickaninny|sambo|mammy|mulatto|jigaboo|blackface|"
    "chink|chinky|chinaman|chinamen|gook|jap|coolie|paki|raghead|towelhead|"
    "spic|spick|wetback|beaner|dago|wop|polack|kraut|honky|honkey|whitey|"
    "kike|yid|heeb|gypsy|gipsy|gypsie|gipsie|gyp|gypped|squaw|redskin|injun|eskimo|"
    "fag|faggy|dyke|homo|lesbo|queer|tranny|trannie|shemale|"
    "retard|tard|spaz|spastic|mongoloid|midget|cripple|crippled"
    r")(?:s|z|es|'s|ed)?"
)
_PROFANITY = re.compile(
    r".*(?:fuck|fuk|shit|bitch|cunt|damn|dammit|asshole|jackass|badass|dumbass|porn|whore).*|(?:"
    "ass|arse|dick|cock|pussy|pussies|puss|twat|tit|titty|titties|boob|clit|coochie|prick|dong|"
    "piss|crap|crappy|bastard|slut|slutty|ho|hoe|hooker|pimp|thot|skank|wank|bollocks|bugger|"
    "cum|jizz|semen|skeet|blowjob|dildo|horny|orgasm|shag|hump|nipple|penis|vagina|butt|booty|"
    "booties|panties|panty|sex|sexual|erotic|foreplay|rape|raped|raping|rapist|molest|"
    "prostitute|stripper|motherf|mutha"
    f"){_ENDINGS}"
)
_HARMLESS = frozenset("butter butters cocky cocker hos spices spiced".split())  # noqa: SIM905


def is_slur(text: str) -> bool:
    return plain(text) not in _HARMLESS and bool(_SLURS.fullmatch(plain(text)))


def is_profane(text: str) -> bool:
    return plain(text) not in _HARMLESS and bool(_PROFANITY.fullmatch(plain(text)))
