"""A person's answer to an agent's question form."""


def answer_text(answer: object) -> str:
    """What was chosen or typed, whether it is one string, a list of them, or fields that hold them."""
    if isinstance(answer, dict | list):
        return "\n".join(filter(None, map(answer_text, answer.values() if isinstance(answer, dict) else answer)))
    return answer.strip() if isinstance(answer, str) else ""
