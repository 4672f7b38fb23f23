"""Text as the terms that recall matches. Search has its own, which need `re`: that would double a hook's time."""

from core.language.stems import stem
from core.language.stop_words import STOP_WORDS

LONGEST = 40
ROOT_LETTERS = 6  # Stands in for a stem, in the alphabets that have no stemmer here.

_SKIPPED = STOP_WORDS - {"user", "users"}
_SPACES = bytes(code if chr(code).isalnum() and code < 128 else 32 for code in range(256))
_SPACED, _PAIRED, _KATAKANA, _GRAMMAR = "spaced", "paired", "katakana", ""
_SCRIPTS = (
    ("\u0e00", "\u0eff", _PAIRED),  # Thai and Lao.
    ("\u1000", "\u109f", _PAIRED),  # Burmese.
    ("\u1780", "\u17ff", _PAIRED),  # Khmer.
    ("\u3040", "\u309f", _GRAMMAR),  # Hiragana spells particles and endings, so it parts words as a space does.
    ("\u30a1", "\u30fa", _KATAKANA),
    ("\u30fc", "\u30fc", _KATAKANA),
    ("\u3400", "\u9fff", _PAIRED),
    ("\uac00", "\ud7af", _PAIRED),
    ("\U00020000", "\U0002ffff", _PAIRED),
)
_STEERING = """action add address again all also back branch change check ci clean code com comment commit create
    delete done fail failure fix get github go https issue latest let main make md merge need new ok
    okay one open please pr pull push rebase review run see stale test theres think try update use
    verify want work yes"""
_known: dict[str, tuple[str, ...]] = {}


def terms_of(text: str) -> list[str]:
    """`retryCount` gives its parts and itself. A script without spaces gives pairs of characters."""
    found: list[str] = []
    for word in text.encode().translate(_SPACES).decode().split() if text.isascii() else _words(text):
        if word not in _known:
            _known[word] = _of_word(word)
        found += _known[word]
    return found


def subject_terms(text: str) -> list[str]:
    """Without the words that steer any session. Two messages that share only those share no subject."""
    steering = set(terms_of(_STEERING))
    return [term for term in terms_of(text) if term not in steering]


def _of_word(word: str) -> tuple[str, ...]:
    script, lowered = _script(word[0]), word[:LONGEST].casefold()
    if script == _PAIRED:
        return tuple(word[at : at + 2] for at in range(max(len(word) - 1, 1)))
    if len(word) < 2 or lowered in _SKIPPED:
        return ()
    if not word.isascii():
        return (lowered.rstrip("ー")[:ROOT_LETTERS],)
    parts = [] if word[1:].islower() or word.isupper() or len(word) > LONGEST else _humps(word)
    return (*(stem(part) for part in parts if len(parts) > 1 and part[1:] and part not in _SKIPPED), stem(lowered))


def _humps(word: str) -> list[str]:
    def begins(at: int) -> bool:
        return word[at].isupper() and (not word[at - 1].isupper() or word[at + 1 : at + 3].islower())

    if word[:-1].isupper():  # As "PRs".
        return [word[:-1].lower(), ""]
    cuts = [0, *filter(begins, range(1, len(word))), len(word)]
    return [word[cuts[n] : cuts[n + 1]].lower() for n in range(len(cuts) - 1)]


def _words(text: str) -> list[str]:
    """Runs of one script, without accents or width variants."""
    from unicodedata import category, normalize

    plain = "".join(char for char in normalize("NFKD", text) if not "\u0300" <= char <= "\u036f")
    kept, last = [], _GRAMMAR
    for char in normalize("NFC", plain):
        script = _script(char) if char.isalnum() or category(char)[0] == "M" else _GRAMMAR
        kept.append(" " if not script else char if script == last else f" {char}")
        last = script
    return "".join(kept).split()


def _script(char: str) -> str:
    if char < "\u0e00":
        return _SPACED
    return next((script for first, last, script in _SCRIPTS if first <= char <= last), _SPACED)
