"""A plain, valid answer to any task, for stand-ins that are given its schema and not its phase."""

import re


def answer_to(schema, prompt):
    claims = re.findall(r"^(A\d+) ", prompt, re.MULTILINE)
    if "images" in schema["properties"]:
        return {"images": [{"description": "A grey square.", "text": ""}]}
    if "topics" in schema["properties"]:
        return {"topics": [{"topic": "setup", "atoms": claims}]}
    if "twins" in schema["properties"]:
        return {"twins": []}
    if "operations" in schema["properties"]:
        return {"operations": [{"atom": label, "op": "add", "topic": "setup"} for label in claims]}
    lines = re.findall(r"^(\d+) (.*(?:port|Always).*)", prompt, re.MULTILINE)
    atoms = [(int(number), "rule" if "Always" in text else "fact", text) for number, text in lines]
    return {"atoms": [{"lines": [n], "kind": kind, "claim": text, "scope": "project"} for n, kind, text in atoms]}
