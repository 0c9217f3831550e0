"""Find the documents in a folder, leaving out what git ignores and what the settings exclude."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from coherence_ls.text.formats import SUFFIXES

NEVER_ENTERED = frozenset(
    ".git .hg .svn .venv venv .tox .nox .eggs .mypy_cache .pytest_cache .ruff_cache .ipynb_checkpoints __pycache__ "
    "node_modules site-packages _build dist".split()
)
Rules = list[tuple[Path, GitIgnoreSpec]]


def _rules_in(folder: Path) -> Rules:
    rules = []
    for name in (".git/info/exclude", ".gitignore", ".ignore"):
        with suppress(OSError, ValueError):
            rules.append((folder, GitIgnoreSpec.from_lines((folder / name).read_text("utf-8-sig").splitlines())))
    return rules


def _ignored(path: Path, is_folder: bool, rules: Rules) -> bool:
    """The nearest file that has an opinion decides."""
    for folder, spec in reversed(rules):
        include = spec.check_file(path.relative_to(folder).as_posix() + "/" * is_folder).include
        if include is not None:
            return include
    return False


def documents_in(
    top: Path, excluded: Callable[[Path], bool], failed: Callable[[Path, OSError], None]
) -> Iterator[Path]:
    real = top.resolve()
    repository = next((above for above in (real, *real.parents) if (above / ".git").exists()), real)
    inherited = [rule for above in real.parents[::-1] if above.is_relative_to(repository) for rule in _rules_in(above)]

    def walk(folder: Path, rules: Rules) -> Iterator[Path]:
        rules = rules + _rules_in(real / folder.relative_to(top))
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            return failed(folder, error)
        for entry in entries:
            path, is_folder = folder / entry.name, entry.is_dir(follow_symlinks=False)
            wanted = (
                entry.name not in NEVER_ENTERED if is_folder else path.suffix.lower() in SUFFIXES and entry.is_file()
            )
            if wanted and not _ignored(real / path.relative_to(top), is_folder, rules) and not excluded(path):
                yield from walk(path, rules) if is_folder else [path]

    return walk(top, inherited)
