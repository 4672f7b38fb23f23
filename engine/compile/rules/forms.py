"""The shapes of sentence that state something lasting. Whatever has another shape is left as conversation."""

from dataclasses import dataclass

from engine.compile.rules.grammar import (
    DETERMINER,
    DO_NOT,
    END,
    NAME,
    PLURAL,
    PREPOSITION,
    REQUEST,
    VALUE,
    WORD,
    Form,
    either,
    framed,
)

_PAST = either(
    r"\w+[^e]ed said saw seen got gotten had was were did done made thought knew heard meant told ran went been"
)
_STATE = either("need want have know care see get think understand seem mind remember wanna really even actually")
_VERB = rf"(?!{_PAST}|{_STATE}|\w+(?:[^s]s|[^r]ing)\b){WORD}"
_HABIT = either(
    """use run write keep put add update ask check commit push rebase squash bump format lint test create make prefer
    avoid do(?=_a) include name sign open build delete remove document follow"""
)
_PRACTICE = either("use add write put commit mock wrap import hard-?code keep allow squash amend")
_WORK = either("commits messages prs tests branches comments docs migrations")
_ORDER = rf"(?:(?:you|we) (?:should|must|need to|have to) |make sure (?:to|you) )?(?:{_HABIT}|{DO_NOT})"
_MAIN = r"(?:main|master)(?: directly)?"
_FROM_NOW_ON = r"(?:from now on|going forward|in (?:the )?future|as a (?:general )?rule)"
_STEP = r"(?:commit|push|merg|releas|deploy)"
_EACH_TIME = (
    r"(?:(?:before|after) (?:every|each|any) \w+|(?:whenever|every time|each time|any ?time) (?:you|we)"
    rf"|before (?:you {_STEP}e?|{_STEP}t?ing|an? {_STEP}e?){END})"
)
_SETTING = rf"(?:(?:in|for|on|when|whenever|before|after|if|across) [^,]{{3,60}}, |(?:in|for) (?:{WORD} ){{1,4}})"
_ALWAYS = rf"(?:(?:you|we) (?:should|must) |(?:i|we) |(?:make sure|remember) to )?(?:always|never(?: ever)?) {_VERB} \S"
_THING = rf"{WORD}(?: {WORD}){{0,2}}"
_CHOICE = rf"{WORD}(?: {WORD})?"  # With no word of what it is for, only a choice between names is clear.
_AGAINST = r"(?:,? (?:and )?(?:not|never)|,? instead of|,? rather than| over) "

# What one says "the" of only while looking at it.
_IN_VIEW = either(
    """error issue problem bug fix change result output input response value file function method code line test pr
    page button text title label message answer question idea goal task plan point reason cause thing number count
    status log diff comment link screenshot image example difference solution option approach step one ticket
    commit checkout worktree run check warning logic query blocker gap field choice default"""
)
_JUDGED = either("real actual correct right only best worst biggest latest entire whole now neither either")
_SUBJECT = (
    rf"(?!{REQUEST} (?!(?:\w+ )?(?:is|are|runs?|lives?|go(?:es)?|uses?|listens?)\b))"
    rf"(?:(?:the|our|my|all) |this (?=project|repo|codebase))?"
    rf"(?!(?:\S+ ){{0,3}}{_IN_VIEW} (?:now )?(?:is|uses|needs|lives|goes|runs)\b|{_JUDGED})"
    rf"{WORD}(?: {WORD}){{0,3}}?(?: (?:in|for|of) (?:the |this )?{WORD}(?: {WORD})?)?(?: now| also)?"
)
# These have a name, which may be any word, in any case.
_NAMED = either(
    """host hostname name region branch bucket domain manager framework formatter linter runner shell editor database
    db cache queue licen[cs]e language provider code"""
)
_SET_UP = rf"(?:{_NAMED}|{either('url endpoint server api port version timeout root directory folder staging prod')})"
_SIZED = either("limit timeout size length width interval retention threshold pool")
_CHANGED = either("switched moved migrated upgraded")
_HOSTS = either("deploy host publish ship store cache run")
_PRODUCT = either("app library tool service generator framework")
_QUALITY = either(
    r"""\w+(?:ed|ing|ful|less|ous|ive|[ai]ble|ish|ic|al|ent|ant|ect|ly|[^aeiou]y|ete) slow fast down up out off back bad
    good great fine ok okay new old stale full dead live gone weird odd big huge large small long short clean clear
    false true null none invalid unclear behind ahead open safe unsafe hard simple complex right cold warm corrupt
    \w+er(?<!docker) best worst stuck set blank red green"""
)
_PLACED = either("stored kept hosted located deployed published defined configured written generated managed served")
_TOOL = r"`[\w@/-]+`"
_IDENTIFIER = r"`?(?:--)?[a-z]+(?:(?:-[a-z]+)+-\d+|(?:_[a-z\d]+)+)`?"  # No quality is written like this.
_PLACE = rf"(?:the )?(?:{WORD} ){{0,2}}{VALUE}"


@dataclass(frozen=True)
class Shape:
    kind: str
    explicit: bool = False  # It says itself that it is meant to last.
    bare: bool = False  # Beside a request, it would be a condition of that one task.


_FORMS = (
    (
        Shape("rule", explicit=True),
        Form(
            rf"{_SETTING}?{_ALWAYS}",
            rf"{_FROM_NOW_ON},? (?:please )?(?:{_ALWAYS}|{_ORDER}|{REQUEST}|we {_VERB}|.*\b(?:should|must|want)\b)",
            rf"{_ORDER}.* {_FROM_NOW_ON}{END}",
            rf"{DO_NOT} ever {_VERB} \S",
        ),
    ),
    (
        Shape("rule"),
        Form(
            rf"{_ORDER}.* {_EACH_TIME}",
            rf"(?={_EACH_TIME})[^,]+, (?:please )?{_ORDER}",
            rf"(?:all |every )?{PLURAL} (?:must|should (?:always|never)) ",
            rf"(?:every {WORD}|`[^`]+`) must ",
            rf"we {DO_NOT} {_PRACTICE} {PLURAL}",
            rf"(?:all )?(?:{WORD} )?{_WORK} should (?:not )?{either('use follow go live start stay be_written be_in')}",
            rf"{DO_NOT} (?:force[- ])?(?:push|commit) (?:directly |straight )?(?:to|on) {_MAIN}{END}",
            rf"{DO_NOT} {_HABIT} (?:{WORD} or )?{PLURAL},? (?:because|since|too) ",  # A lasting reason.
        ),
    ),
    (
        Shape("rule", bare=True),
        Form(
            rf"(?:{DO_NOT} {_PRACTICE}|avoid|stop \w+ing) {PLURAL}",
            rf"{DO_NOT} use {_THING}(?:[,;] use {WORD}| in (?:{NAME}|{PLURAL}){END})",
            rf"{DO_NOT} {_VERB} {_THING} in (?:{WORD} )?{_WORK}{END}",
            rf"when (?:\w+ing|you \w+) {PLURAL}, {_ORDER}",
        ),
    ),
    (
        Shape("preference"),
        Form(
            rf"(?:i|we) (?:(?:really|much|usually|generally|strongly) )?prefer (?:to {_VERB} )?{WORD}",
            rf"(?:use|prefer) {_THING}(?: for {_THING}{_AGAINST}{_THING}{END}|{_AGAINST}{_THING} (?:for|in this) )",
            rf"(?:use|prefer) {_CHOICE}{_AGAINST}{_CHOICE}{END}",
            rf"(?:only )?use {_THING} (?:in this (?:project|repo)|everywhere{END})",
        ),
    ),
    (
        Shape("preference", bare=True),
        Form(
            rf"(?:use|prefer) {_THING} for (?:all |every )?(?:{PLURAL}|\w+(?:ing|tion|ment)){END}",
            rf"(?:keep|put|write|name|indent) (?:all )?{PLURAL} "
            r"(?:in(?! place| sync| mind)|under|below|with|as|short|small)\b",
            rf"write the {PLURAL} in {VALUE}",
            rf"i (?:hate|dislike|{DO_NOT} like) {PLURAL}",
        ),
    ),
    (
        Shape("decision"),
        Form(
            rf"we(?:'ve| have)? (?:decided|agreed) (?:to|on|against|not to|that) {WORD}",
            rf"(?:we|i)(?:'ve| have)? (?:chose|settled on|{_CHANGED}(?: from \S+)? to) {WORD}",
            rf"(?:we|i)(?: also)? no longer (?:use|support|{_HOSTS}) (?:{PREPOSITION} (?:the )?)?{WORD}",
            rf"(?:let'?s|we'll|we will|we're|we are) (?:go(?:ing)? with|us(?:e|ing)|stick(?:ing)? with) {_THING} "
            rf"(?:for|as) (?:the |our )?{_THING}{END}",
        ),
    ),
    (
        Shape("fact"),
        Form(
            rf"{_SETTING}?(?:we|i)(?: also| only| now| {DO_NOT})? (?:use|support|target) "
            rf"(?!.* to \w+ (?:the|both|a) ){WORD}",
            rf"we(?: also| only| now)? {_HOSTS}(?: {_THING})? {PREPOSITION} {_PLACE}",
            rf"{_SUBJECT} (?:is|are) (?:now )?(?:called|named) \S+{END}",
            rf"(?=the |our |my ){_SUBJECT} is (?:now )?{_IDENTIFIER}\W*$",
            rf"(?=the |our |my ){_SUBJECT} is (?:now )?{NAME}(?: {NAME})*(?:{END}| (?:in|on|and|now)\b)",
            rf"(?:the|our|my) (?:{WORD} ){{0,2}}(?<!the (?=code)){_NAMED} is (?!{_QUALITY}){WORD}\W*$",
            rf"(?:(?:the|our|my) |(?=staging|prod|default))(?:{WORD} ){{0,2}}{_SET_UP} is "
            rf"(?:now )?(?:(?:on|in|at) )?{VALUE}{END}",
            rf"{_SUBJECT} (?:is|are) (?:now )?(?:(?:on|in|at) (?:port|version|rack|region) {VALUE}|on \d+\b)",
            rf"{_SUBJECT} (?:is|are) {_PLACED} {PREPOSITION} (?:{_PLACE}|the \w+ \w+-\w)",
            rf"{_SUBJECT} (?:is|are|runs?) (?:\w+ed (?:up )?)?(?:nightly|daily|weekly|hourly|monthly){END}",
            rf"{_SUBJECT} (?:runs?|listens?|lives?|deploys?|(?:has )?moved) (?:on|in|at|to|under) {_PLACE}",
            rf"{_SUBJECT} (?:goes (?:to|in) {_PLACE}|runs in a \w+{END})",
            rf"{PLURAL} (?:go|live|belong) (?:in|under|next to) (?:{DETERMINER} )?{WORD}",
            rf"{_SUBJECT} (?:uses|targets) (?:{NAME}(?: {NAME})*|{_TOOL})(?:{END}| for {_THING}{END})",
            rf"(?=the |our )(?:\S+ ){{1,4}}{_SIZED} (?:is|has) (?:now )?\d+ \w+(?: per \w+)?\W*$",
            rf"{_SUBJECT} has \d+ {either('replicas nodes cores threads workers shards')}\W*$",
            rf"{_SUBJECT} is (?:due|valid|in force) (?:on|by|until) [\w ,-]*\d{{4}}",
            rf"(?=my |our ){_SUBJECT} is an? {NAME}(?: {NAME})*\W*$",
            rf"{_SUBJECT} (?:defaults to|expires? after) {VALUE}",
            rf"(?:(?:all|our) )?{PLURAL} use {_THING}{END}",
            rf"(?:this|our) (?:project|repo|repository|codebase|team) uses {WORD}",
            rf"{_SUBJECT} (?:needs|requires) (?:{VALUE} v?\d|version \d|\d+ ?[kmgt]b\b)",
            rf"(?-i:[A-Z])\w+ is an? (?:{WORD} ){{1,3}}{_PRODUCT} for ",
        ),
    ),
)


def shape_of(sentence: str) -> Shape | None:
    sentence = framed(sentence)
    return next((shape for shape, form in _FORMS if form.opens(sentence)), None)
