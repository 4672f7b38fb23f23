"""The parts of English from which the sentence forms are built."""

import re
from functools import cached_property


def either(words: str) -> str:
    """A pattern for any one of the words. An underscore stands for a space."""
    return "(?:{})\\b".format("|".join(words.split()).replace("_", " "))


PREPOSITION = either("in on at to for from with by of into under over through via about against as like")
CONJUNCTION = either("and or but so if when whenever while because since that which who where whether unless then")
PRONOUN = either("i we you he she it they me us them there what why how everything something anything nothing one")
AUXILIARY = either(
    "(?:is|are|was|were|do|does|did|has|have|had|could|would|should|must)(?:n'?t)? be been can cant will"
)
DETERMINER = either("the an? my our your their its his her some")
DO_NOT = r"(?:don'?t|do not)"
# Verbs with which a request begins.
REQUEST = either(
    """add address analy[sz]e apply ask build call change check clean close commit compare confirm continue convert copy
    create debug delete deploy describe document drop edit ensure execute explain figure find finish fix generate get
    give go help implement improve increase install investigate keep let list look make merge move open please print
    pull push put read rebase refactor remove rename replace reply research resolve respond return revert review
    rewrite run say search see send set show spawn start stop summari[sz]e take tell test think translate try update
    use validate verify write"""
)

_FRAME = rf" (?=(?:{PREPOSITION}|{CONJUNCTION}|{PRONOUN}|{AUXILIARY}|{DETERMINER}|not?\b)(?![./-]\w))"
# Any other word: mostly nouns and adjectives.
WORD = r"(?<!\t)[\w`./@+#'~-]+"
# Things of a kind ("draft PRs"), where "the PR" is one thing that the speaker has in view.
PLURAL = rf"(?:{WORD} ){{0,2}}(?!(?:changes|things|ones|files|edits|fixes|tools)\b){WORD}(?<![su'])s\b"
# What is written as a value is: in code marks, with a capital or a digit, or as a path or an address.
VALUE = r"(?:`[^`]+`|(?-i:[a-z]*[A-Z])[\w.+#-]+|[\w.:-]*\d[\w.-]*|[\w~.:@-]*[/_.][\w/][\w./-]*)"
NAME = r"(?:(?-i:[A-Z])[\w+#]+(?:[.-]\d+)*|v?\d+(?:\.\d+)*)"  # Of a product or a place, or a number.
END = r"(?:\W*$|[,;(]| [-–—(])"


class Form:
    """Patterns, compiled on first use: most commands that load the rules never read a sentence."""

    def __init__(self, *alternatives: str) -> None:
        self._source = "|".join(f"(?:{pattern})" for pattern in alternatives).replace(" ", r"\s")

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self._source, re.IGNORECASE)

    def opens(self, sentence: str) -> bool:
        """For a sentence from `framed`."""
        return bool(self.pattern.match(sentence, 1))

    def occurs_in(self, text: str) -> bool:
        return bool(self.pattern.search(text))


def framed(sentence: str) -> str:
    """With a tab before each word of the sentence's frame, so that WORD need not list them all wherever it stands."""
    return re.sub(_FRAME, "\t", f" {sentence}", flags=re.IGNORECASE)
