"""Which of some names the main line holds now. In doubt a name is there, since its absence hides a fact."""

from collections.abc import Collection

from engine.compile.codecheck.definitions import SCRIPT_FILES, script_defined
from engine.compile.codecheck.main_line import MainLine, OutOfTime, Unreadable
from engine.compile.codecheck.names import MEANT, PATH, RECIPE, SCRIPT, SYMBOL, kind_of, spelling

# A changelog or a plan names what has gone, too.
_NOT_CODE = """md mdx rst txt adoc jsonl log patch diff snap png jpg jpeg gif webp ico svg pdf mp3 mp4 mov
    woff woff2 ttf zip gz jar wasm"""
_CODE = [".", *(f":!*.{extension}" for extension in _NOT_CODE.split()), ":!*CHANGELOG", ":!*CHANGES", ":!*NEWS"]


def present(line: MainLine, tip: str, names: Collection[str]) -> set[str]:
    found: set[str] = set()
    for kind, look in {PATH: _paths, MEANT: _paths, SYMBOL: _symbols, SCRIPT: _scripts, RECIPE: _recipes}.items():
        if spellings := [spelling(name) for name in names if kind_of(name) == kind]:
            try:
                found.update(f"{kind}:{each}" for each in look(line, tip, spellings))
            except OutOfTime:
                raise
            except Unreadable:
                found.update(f"{kind}:{each}" for each in spellings)
    return found


def _symbols(line: MainLine, tip: str, symbols: list[str]) -> set[str]:
    return set(line.grep(tip, symbols, _CODE, "-o", "-w"))


def _scripts(line: MainLine, tip: str, scripts: list[str]) -> set[str]:
    return set(filter(None, map(script_defined, line.grep(tip, scripts, SCRIPT_FILES))))


def _recipes(line: MainLine, tip: str, recipes: list[str]) -> set[str]:
    """The command still counts as part of a longer one, or in another script."""
    commands = {recipe: recipe.partition(" = ")[2] for recipe in recipes}
    lines = "\n".join(line.grep(tip, list(commands.values()), SCRIPT_FILES))
    return {recipe for recipe, command in commands.items() if command in lines}


def _paths(line: MainLine, tip: str, paths: list[str]) -> set[str]:
    files, opaque = line.paths(tip)
    listing = "".join(f"/{file}/\n" for file in files)
    found = {path for path in paths if f"/{path}/" in listing or path.startswith(tuple(f"{each}/" for each in opaque))}
    found |= {path for path in paths if path not in found and line.is_kept_out_of_git(path)}
    # A bare name that the code still spells may be a file that it writes, or that its users keep.
    bare = [path for path in paths if path not in found and "/" not in path and "." in path]
    spelt = line.grep(tip, [f"{quote}{path}{quote}" for path in bare for quote in "\"'"], _CODE, "-o")
    return found | {quoted[1:-1] for quoted in spelt}
