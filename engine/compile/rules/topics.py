"""Files a sentence under one of a few broad topics, by its words."""

from core.language.words import terms

OTHER = "project-facts"

# Topic: (summary, the words that point to it).
TOPICS = {
    "testing": ("How tests are written and run.", "test pytest jest vitest coverage fixture mock assert e2e flaky"),
    "git-workflow": (
        "Commits, branches and reviews.",
        "git commit branch rebase merge squash push pr review fixup amend changelog",
    ),
    "code-style": (
        "How code is written and checked.",
        "comment lint linter format style naming function class type import refactor tab indent ruff eslint code",
    ),
    "deployment": (
        "Where and how it is released and run.",
        "deploy release staging production prod host region docker kubernetes ci pipeline proxy cloud monitor",
    ),
    "dev-environment": (
        "Tools, servers and ports for development.",
        "dev local port server install package build npm pnpm yarn pip uv cargo make shell editor version path",
    ),
    "data": (
        "Databases, caches and how data is kept.",
        "database db sql postgres postgresql mysql sqlite redis cache schema migration table store timestamp backup",
    ),
    "writing": ("Documentation and other prose.", "doc docs documentation readme write english tone markdown reply"),
    "working-style": ("How the agent should go about its work.", "agent subagent ask plan verify explain delegate"),
    OTHER: ("Other things that were said about this work.", ""),
}
_CUES = {topic: terms(words) for topic, (_, words) in TOPICS.items()}


def topic_of(text: str) -> str:
    words = terms(text)
    best = max(_CUES, key=lambda topic: len(words & _CUES[topic]))
    return best if words & _CUES[best] else OTHER
