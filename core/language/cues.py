"""The phrases by which the rules recognise a lasting statement. English only."""

import re

from core.language.kinds import LASTING
from core.language.subjects import VERB


def _any(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE)


LEAD_IN = _any(
    r"^(?:(?:also|and|but|so|oh|alright|great|hm+|ok(?:ay)?|no|yes|well|actually|btw|by the way|fyi|update|correction"
    r"|important|reminder|heads[ -]up|change of plans?|one more thing|for the record|please|remember(?: that)?"
    r"|note(?: that)?|keep in mind(?: that)?)\b[,:;!-]*\s+)+"
)
FOR_NOW = _any(
    r"\b(?:for now|this time|right now|just now|today|yet|(?:at|for) the moment|temporarily)\b",
    r"\b(?:don['’]t worry|never ?mind|(?:this|that|the) (?:pr|branch|ticket))\b",
    r"\b(?:maybe|perhaps|probably|might|theoretically|i (?:guess|wonder)|what if|suppose)\b",
)
PERMISSION = _any(
    r"\b(?:go ahead and|you (?:can|may)(?: now)?|feel free to"
    r"|(?:ok|okay|fine|allowed|permitted|permission|authori[sz]ed)(?: is granted)? to)"
    r"\s+(?:\w+ and )?(?:force[- ])?(?:push|post|delete|spend|merge|publish|deploy)\b"
)
CONDITION = _any(r"\b(?:only|ask|unless|wait|before)\b")
RULE = _any(
    r"^(?:(?:i|we|you)(?: should| must)? )?(?:always|never)\b",
    r"(?:[,;:]|\bshould|\bto) (?:always|never)\b",
    LASTING,
    r"\b(?:before|after|for|on|in) (?:every|each)\b",
    r"^(?:[\w ]{1,20}, )?(?:don['’]?t|do not|stop \w+ing|avoid|whenever|every time|only when)\b",
    r"^(?:we|you) (?:don['’]?t|do not)\b(?! need)",
)
PREFERENCE = _any(
    r"\b(?:i|we)(?:['’]d| would)? (?:(?:really|much|usually|generally|strongly) )?"
    r"(?:prefer|rather|like(?! to\b| you\b| us\b)|love|hate|dislike|don['’]?t (?:like|want)|only want)\b",
    r"\bi(?:['’]d| would)?(?: also)? (?:like|want)\b.*\b(?:instead of|rather than|, not)\b",
    r"^(?:prefer|use|keep|stick (?:to|with))\b(?! going| it\b| .*\bto (?:give|find|tell|show|survey)\b)",
    r"^(?:write|name|put|format|indent)\b.*\b(?:not|all|never)\b",
    r"^let['’]s\b.*\b(?:instead|otherwise)\b",
    r"\bit (?:needs to|should) be\b",
    r"^make sure\b.*\b(?:before|whenever|always)\b",
)
# Preferences often arrive as complaints.
COMPLAINT = _any(r"^why (?:aren|don|didn|isn)['’]?t (?:we|you)\b", r"^can['’]?t (?:we|you|the)\b", r"^why .* still\b")
DECISION = _any(
    r"\b(?:we|i)(?:['’]ve| have)? (?:decided|chose|agreed|settled on|switched|moved|migrated|dropped)\b",
    r"\b(?:let['’]s|we['’]ll|we will|we['’]re) (?:go(?:ing)? with|us(?:e|ing)|stick with|switch to)\b",
    r"\b(?:we|i)(?: also)? no longer\b",
    r"^i think we should\b",
    r"^\S+ (?:isn['’]?t|is not) (?:needed|relevant|wanted|an option)\b",
    r"^(?:decision:|instead of\b|drop support\b|ensure that\b|by default, the\b)",
    r"^(?:when|for) [^,]{5,60}, (?:we need to|let['’]s)\b",
)
STATEMENT = _any(
    r"^(?:we|our|my)\b",
    r"^i (?:use|work|live|run|own|am on)\b",
    rf"^(?:(?!(?:and|if|that|which|to|while|because) )[\w./`'’-]+ ){{1,6}}?(?:{VERB})\b",
)
NOT_A_SUBJECT = _any(
    r"(?:it|that|these|those|there|here|they|you|he|she|something|everything|nothing|a couple|\d+|bullet|option)\b",
    r"this(?! (?:project|repo|repository|app|service|codebase)\b)",
    r"(?:what|which|why|how|when|where|who|if|while|is|are|can|could|would|should|do|does|did)\b",
    r"(?:please|let|see|have|make|check|add|fix|look|tell|show|explain|find|create|update|remove|set|run|try)\b",
    r"(?:read|write|give|search|execute|import|review|implement|now|then|currently|thanks|looks|seems)\b",
    r"we(?:['’]re| are| were| also)? (?:need|should|can|could|want|have to|going|not|last|investigated|were)\b",
    r"(?:the|my) (?:\w+ )?(?:question|problem|issue|thinking|assumption|idea|goal|task|rules)\b",
    r"i(?! (?:use|work|live|run|own|am on))\b",
)
PASSING_STATE = _any(
    r"\b(?:still|again|fail(?:s|ed|ing)?|throws?|broken|wrong|error:|not working|seems?|looks?|done|ready|missing)\b",
    r"\b(?:is|are) (?:not )?(?:ok|okay|fine|good|better|correct|right|relevant|cool)\b",
    r"\b(?:this one|above|below|following|attached|really)\b",
)
POINTER = _any(r"\b(?:it|this|that|these|those|them|here|there)\b")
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
