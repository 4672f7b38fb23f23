"""Untagged messages that a program wrote in the user's role: notices, relays, expansions and replayed plans."""

import re

from input.speech.briefs import request_in
from input.speech.span import Span, gaps

_NOTICE = re.compile(
    # A label in place of a speaker.
    r"(?i:\[(?:system|automated|automation|auto-\w+|cron|heartbeat|timer|scheduled|scheduler|watchdog|orchestrator"
    r"|background task|subagent|teammate|(?:(?:message|reply|relayed) )?from (?:agent|teammate|session|worker))"
    r"(?:[ :_-][^\]\n]{0,200})?\](?!\())"
    r"|\[\[ ## \w+ ## \]\]|\[Request interrupted by user|\[TASK RESUMPTION\]"
    r"|(?:Stop|Subagent\w+|\w+ToolUse\S{0,60}|UserPromptSubmit|Session(?:Start|End)\S{0,20}|Task\w+|Teammate\w+)"
    r" hook (?:feedback|blocking error|additional context|success)\b"
    r"|Another \w+ (?:session|agent) sent a message|Automation: .{1,200}\nAutomation ID: "
    r"|This (?:is an automated|message was (?:sent|generated) automatically)\b"
    # A client's own record.
    r'|\{(?=[^\n]*\}\Z)(?=[^\n]*"(?:task_?[iI]d|tool_use_id|from|agent_?[iI]d)":)(?=[^\n]*"(?:task_)?type":)'
    r"|The user doesn't want to (?:proceed|take this action)"
    r"|The user approved switching to act mode"
    r"|(?:Tool loaded\.|Unknown (?:skill|slash command): \S+|Continue from where you left off\.)\Z"
    # Compaction.
    r"|This session is being continued from|Another language model started to solve"
    r"|The conversation (?:history )?(?:before this point|so far|above) (?:was|has been) (?:compacted|summari[sz]ed)"
    r"|Your task is to create a detailed summary of the conversation|You are performing a CONTEXT CHECKPOINT"
    r"|(?i:[\[#* ]{0,4}(?:context compact\w+|summary of (?:the )?(?:previous|earlier|prior) conversation"
    r"|(?:previous |compacted )?conversation summary)[^\n]{0,30}\n)"
)
_CLARIFY = "The user wants to clarify these questions."  # A form that was left, with the answers given so far.
_ANSWER = re.compile(r"^ *(?:Answer|User notes): (.*)", re.MULTILINE)
_BUTTON = re.compile(r"^Implement the plan as specified, it is attached for your reference\.", re.MULTILINE)
_EXPANSION = re.compile(r"Base directory for this skill:|---\n(?:[\w-]+:.*\n){0,9}(?:allowed-tools|argument-hint):")
# Some clients send a command's file in its place: a titled page that speaks of the user, or of its own use.
_PAGE = re.compile(r"# \S.*\n(?:(?!## ).*\n)*## (?:.*\n)(?:(?!## ).*\n)*## ")
_OF_ITS_USE = re.compile(
    r"(?im)\b(?:ask|tell|inform|wait for|prompt) (?:the )?user\b|^## when (?:invoked|to use)\b|\$ARGUMENTS"
)
_ARGUMENTS = re.compile(r"^ARGUMENTS: ", re.MULTILINE)
_PLAN = re.compile(
    r"(?:PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below[^\n]*)\s*"
    r"|(?i:(?:please )?(?:implement|execute|carry out|proceed with) (?:this|the)(?: following| approved){0,2} plan"
    r"(?: below)?[:.]\s*(?=# ))"
)


def notices(text: str) -> list[Span]:
    if _NOTICE.match(text):
        return [Span(0, len(text))]
    if text.startswith(_CLARIFY):
        answers = [Span(*found.span(1)) for found in _ANSWER.finditer(text)]
        return [Span(start, end) for start, end in gaps(text, answers)]
    if plan := _PLAN.match(text):
        return [Span(0, plan.end()), Span(plan.end(), len(text), "assistant")]
    if _EXPANSION.match(text):
        arguments = _ARGUMENTS.search(text)
        return [Span(0, arguments.end() if arguments else len(text))]
    if _PAGE.match(text) and _OF_ITS_USE.search(text):
        return [Span(0, len(text), "pasted")]
    if button := _BUTTON.search(text):
        return [Span(0 if text.count("\n", 0, button.start()) <= 2 else button.start(), len(text))]
    return [Span(0, start, "pasted")] if (start := request_in(text)) else []
