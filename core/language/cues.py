"""Phrases that say how a sentence is meant: as a lead-in, a permission, a diary entry, or for all projects."""

import re


def _any(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE)


LEAD_IN = _any(
    r"^(?:(?:also|and|but|so|oh|alright|great|hm+|ok(?:ay)?|no|yes|well|actually|btw|by the way|fyi|update(?=:)"
    r"|correction|important|reminder|heads[ -]up|change of plans?|one more thing|for the record|please"
    r"|remember(?: that)?|note(?: that)?|keep in mind(?: that)?)\b[,:;!-]*\s+(?:- )?(?!longer))+",
    # What the user wants written into an instruction file is an instruction.
    r"^(?:add|update|put|note|save) [^,.:]{0,40}\b(?:agents|claude|gemini)\.md\b[^,.:]{0,40}?"
    r"(?:: | - | that | to (?=always|never))",
)
PERMISSION = _any(
    r"\b(?:go ahead and|you (?:can|may)(?: now)?|feel free to"
    r"|(?:ok|okay|fine|allowed|permitted|permission|authori[sz]ed)(?: is granted)? to)"
    r"\s+(?:\w+ and )?(?:force[- ])?(?:push|post|delete|spend|merge|publish|deploy)\b"
)
CONDITION = _any(r"\b(?:only|ask|unless|wait|before)\b")
GENERAL = _any(
    r"^i (?:always|never|usually|generally)\b",
    r"\b(?:(?:all|any|every)(?: of)?(?: my)? (?:projects?|repos?)|everywhere)\b",
)
THIS_PROJECT = _any(r"\b(?:here|this (?:project|repo|repository|codebase))\b")
DIARY = _any(
    r"\?$",
    r"^the user (?:asked|wants to|has verified|requested)\b",
    r"^(?:please|can you|could you|let me|i['’]ll|i will)\b",
    r"^(?:i(?:['’]ve| have)? )?(?:added|fixed|updated|changed|ran|removed|installed|committed|created|done)\b",
    r"\b(?:tests?|build|checks?)`? (?:now )?pass(?:es|ed)?\b",
    r"\b(?:is|was|are|were|been) (?:committed|pushed|done)\b",
)
GONE = _any(r"\b(?:renamed|removed|replace[ds]|dropped|deleted|retired|superseded|no longer|is gone)\b")
