"""The paths, symbols and scripts that a fact relies on. Each is written `KIND:NAME`."""

import re
from collections.abc import Iterator
from itertools import pairwise

PATH, SYMBOL, SCRIPT = "path", "symbol", "script"
RECIPE = "recipe"  # A script together with the command that a fact says it runs.
MEANT = "meant"  # The whole path of a file that a fact calls by its bare name, which other files may share.

_WORD = re.compile(r"[\w.@~$*<>{}:/\\+\[\]-]+", re.ASCII)
_FILE = re.compile(r"[\w.+-]*[\w-]\.[A-Za-z]\w{0,9}|\.[a-z][\w.-]+|[A-Z]\w*file")
_PATH = re.compile(r"[\w.+\[\]-]+(?:/[\w.@+\[\]-]+)+/?|[\w.-]+/")
_IDENTIFIER = re.compile(r"[A-Za-z_]\w{3,}")
_COMPOUND = re.compile(r"[A-Za-z0-9]_[A-Za-z0-9]|[a-z0-9][A-Z][a-z]|[A-Z]{2}[a-z]{2}|^_[a-z]")
_RUN = re.compile(
    r"\b(?:(?:npm|pnpm|yarn|bun|turbo|composer) (?:run(?:-script)? )?|(?:deno task|mise run) "
    r"|(?:(?<=`)|(?<=[Rr]un )|(?<=with )|(?<=[Uu]se )|(?<=via ))(?:make|just) )(\w[\w:-]*\w)",
    re.ASCII,
)
_CODE_SPAN = re.compile(r"`([^`]+)`")

_SENTENCES = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|。")
_CLAUSES = re.compile(r"[;；]| [-–—] |,? (?:but|so|because|since|which|while|whereas) |, (?=use|call|run|prefer)")
# A sentence that tells of a thing's going stays true once it has gone.
_TELLS_OF_GOING = re.compile(
    r"(?i)\b(?:(?:was|were|been|be|being|got|is now|are now) (?:\w+ly )?(?:removed|deleted|dropped|moved|merged|split)"
    r"|(?:we|i) (?:have )?(?:removed|deleted|dropped|moved)|^(?:remove|delete|drop|move)d?"
    r"|(?:is|are) (?:gone|removed|deleted)"
    r"|renamed?|replaced|replaces|superseded|retired|deprecated|obsolete|no longer|formerly|previously"
    r"|used to (?:be|live)|(?:moved|migrated|extracted|switched) (?:from|to|into|out)|in favou?r of)\b"
    r"|削除|廃止|移動|改名"
)
_AGAINST_WHAT_FOLLOWS = re.compile(
    r"(?i)\b(?:never|not|no|nor|avoids?|stop|without|instead of|rather than|dont|such as|for example)\b"
    r"|n['’]t\b|\be\.g\.|\b(?:old|former|legacy) (?:\S+ )?`?$"
    r"|\b(?:write|save|generate|output)s?\b.* (?:to|into) `?$"  # What is made need not be there yet.
)
# An aside that has closed says nothing of what follows.
_ASIDE = re.compile(r"(?i)\([^()]*\)|(?:\binstead of|\brather than|, not) [^,:]*(?::|,(?= [a-z]+ [a-z]))")
_UNLESS = re.compile(r"(?i)\b(?:without (?:first )?(?:running|calling|updating)|forget|skip|unless|until)\b")
_AGAINST_THE_SUBJECT = re.compile(
    r"(?i)\b(?:(?:must|should|may) ?(?:not|never|n['’]t)|(?:is|are) (?:banned|forbidden|not allowed|not to be)"
    r"|(?:does|do) ?(?:not|n['’]t) exist|git-?ignored|untracked)\b|禁止|使わない|しないこと"
)


def relied_on(text: str) -> list[str]:
    """Not those that it warns against, gives as an example, or says have gone."""
    sentences = (sentence for sentence in _SENTENCES.split(text) if not _TELLS_OF_GOING.search(sentence))
    clauses = (clause for sentence in sentences for clause in _CLAUSES.split(sentence))
    return list(dict.fromkeys(name for clause in clauses for name in _in_clause(clause)))


def meant_by(names: list[str], quotes: str) -> list[str]:
    """Where the quotes give one whole path for a bare file name."""
    quoted = {spelling(name) for _, name in _names(quotes) if kind_of(name) == PATH}
    bare = (spelling(name) for name in names if kind_of(name) == PATH and "/" not in name)
    wholes = ([path for path in quoted if path.endswith(f"/{name}")] for name in bare)
    return [f"{MEANT}:{paths[0]}" for paths in wholes if len(paths) == 1]


def kind_of(name: str) -> str:
    return name.partition(":")[0]


def spelling(name: str) -> str:
    return name.partition(":")[2]


def recipe(script: str, command: str) -> str:
    return f"{RECIPE}:{script} = {command}"


def _in_clause(clause: str) -> Iterator[str]:
    if _AGAINST_THE_SUBJECT.search(clause):
        return
    for start, name in _names(clause):
        before = _ASIDE.sub("", clause[:start])
        if not _AGAINST_WHAT_FOLLOWS.search(before) or _UNLESS.search(before):
            yield name


def _names(clause: str) -> Iterator[tuple[int, str]]:
    for found in _RUN.finditer(clause):
        yield found.start(), f"{SCRIPT}:{found[1]}"
    for named, quoted in pairwise(_CODE_SPAN.finditer(clause)):
        if " " in quoted[1]:
            yield quoted.start(), recipe(named[1].rpartition(" ")[2], quoted[1])
    for found in _WORD.finditer(clause):
        word = re.sub(r"(?::\d+)+$", "", found[0].rstrip(".:").replace("\\", "/").removeprefix("./"))
        word = re.sub(r"(?<=/)\*[*/.\w]*$", "", word)
        is_code = f"`{word}`" in clause or clause.startswith("()", found.end())
        if (_PATH.fullmatch(word) or _FILE.fullmatch(word)) and not word.startswith(("..", "e.g", "i.e")):
            yield found.start(), f"{PATH}:{word.rstrip('/')}"
        if "/" not in word:
            parts = (part for part in re.split(r"\.|::", word) if _IDENTIFIER.fullmatch(part))
            symbols = (part for part in parts if _COMPOUND.search(part) or (is_code and part == word))
            yield from ((found.start(), f"{SYMBOL}:{symbol}") for symbol in symbols)
