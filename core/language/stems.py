"""English word stems, for search and for comparing claims."""

IRREGULAR = dict(
    pair.split(":")
    for pair in """ate:eat became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring
    built:build came:come caught:catch children:child chose:choose chosen:choose drawn:draw drew:draw driven:drive
    drove:drive eaten:eat fell:fall felt:feel flew:fly forgot:forget forgotten:forget found:find froze:freeze
    frozen:freeze gave:give given:give goes:go going:go gone:go got:get gotten:get grew:grow grown:grow heard:hear
    held:hold hid:hide hidden:hide hung:hang indices:index kept:keep knew:know known:know led:lead lost:lose made:make
    meant:mean men:man met:meet paid:pay ran:run rewritten:rewrite rewrote:rewrite said:say sang:sing saw:see seen:see
    sent:send shown:show slept:sleep sold:sell spent:spend spoke:speak spoken:speak stood:stand taken:take taught:teach
    thought:think threw:throw thrown:throw told:tell took:take understood:understand used:use using:use went:go
    women:woman won:win wore:wear written:write wrote:write""".split()  # noqa: SIM905
)
# Longest first, each with the least that must be left of the word.
ENDINGS = (
    ("ization", "iz", 3), ("isation", "iz", 3), ("ication", "i", 4), ("ation", "", 5), ("ment", "", 4),
    ("ness", "", 4), ("tion", "t", 3), ("ssion", "ss", 3), ("ence", "", 5), ("ance", "", 5), ("ate", "", 5),
    ("ful", "", 4), ("ity", "", 5), ("ly", "", 4), ("at", "", 5),
)  # fmt: skip

_KNOWN: dict[str, str] = {}  # Not `lru_cache`: to import it would cost a hook a fifth of its time.
_MOST_KNOWN = 65536


def stem(word: str) -> str:
    if (found := _KNOWN.get(word)) is None:
        if len(_KNOWN) >= _MOST_KNOWN:
            _KNOWN.clear()
        found = _KNOWN[word] = _stem(word)
    return found


def _stem(word: str) -> str:
    word = IRREGULAR.get(word, word)
    if len(word) < 4 or not (word.isascii() and word.isalpha()):
        return word[:-1] + "i" if len(word) == 3 and word[2] == "y" and word[1] not in "aeiou" else word
    if word[-1] == "s" and word[-2:] not in ("ss", "us"):
        word = word[:-1]
    word = _without_tense(word)
    for ending, replacement, least in ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= least:
            word = word[: -len(ending)] + replacement
            break
    if len(word) > 3 and word[-1] == "e":
        word = word[:-1]
    return word[:-1] + "i" if word[-1] == "y" and word[-2] not in "aeiou" else word


def _without_tense(word: str) -> str:
    for ending in ("ing", "ed"):
        rest = word[: -len(ending)]
        if word.endswith(ending) and len(rest) > 2 and not word.endswith("eed") and set(rest) & set("aeiouy"):
            return rest[:-1] if len(rest) > 3 and rest[-1] == rest[-2] and rest[-1] not in "lsfz" else rest
    return word
