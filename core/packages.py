"""Which package of a monorepo a folder is in. A package is named by its path from the repository's top."""

import os
from collections.abc import Iterable

from core.repository import find_repository

_MANIFESTS = frozenset(
    """package.json deno.json pyproject.toml setup.py Cargo.toml go.mod pom.xml build.gradle build.gradle.kts build.sbt
    Gemfile composer.json mix.exs pubspec.yaml Package.swift""".split()  # noqa: SIM905
)
_MANIFEST_ENDINGS = (".csproj", ".fsproj", ".gemspec", ".cabal")


def package_at(folder: str) -> str:
    """The nearest folder with a manifest, at or above this one. Empty at the top, and outside a repository."""
    folder = os.path.realpath(folder)
    top, _ = find_repository(folder) or ("", "")
    while top and folder != top:
        if _has_manifest(folder):
            return os.path.relpath(folder, top).replace(os.sep, "/")
        folder = os.path.dirname(folder)
    return ""


def package_once_at(folder: str, tops: Iterable[str]) -> str:
    """For a folder that is gone, as in a deleted worktree: its like in a checkout that is still there."""
    parts = folder.replace("\\", "/").strip("/").split("/")
    # One name alone may be the worktree's own.
    likes = (os.path.join(top, *parts[start:]) for top in tops for start in range(1, len(parts) - 1))
    return next((package_at(like) for like in likes if os.path.isdir(like)), "")


def encloses(outer: str, inner: str) -> bool:
    """The whole repository, which has no name, encloses every package."""
    return not outer or f"{inner}/".startswith(f"{outer}/")


def are_separate(first: str, second: str) -> bool:
    return not (encloses(first, second) or encloses(second, first))


def bearing(said_in: str, here: str) -> int:
    """1 for what was said in the package that the reader is in, -1 for what was said in another, and else 0."""
    if not (said_in and here):
        return 0
    return 1 if encloses(said_in, here) else -are_separate(said_in, here)


def _has_manifest(folder: str) -> bool:
    try:
        return any(name in _MANIFESTS or name.endswith(_MANIFEST_ENDINGS) for name in os.listdir(folder))
    except (OSError, ValueError):
        return False
