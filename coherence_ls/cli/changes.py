"""Which paragraphs have changed since a git revision."""

import subprocess
from collections.abc import Callable
from pathlib import Path

from coherence_ls.errors import InputError
from coherence_ls.text.document import parse
from coherence_ls.text.paragraph import Paragraph


def _git(folder: Path, *arguments: str) -> bytes | None:
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=False)
    except FileNotFoundError:
        raise InputError("--since needs git") from None
    return None if done.returncode else done.stdout


def changed_since(path: Path, format: str, revision: str) -> Callable[[Paragraph], bool]:
    """A paragraph has changed if the file then had none with the same sentences, so rewrapping does not count."""
    path = path.resolve()
    commit = _git(path.parent, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    if commit is None:
        raise InputError(f"not in a git repository that has the revision {revision!r}")
    old = _git(path.parent, "cat-file", "blob", f"{commit.decode().strip()}:./{path.name}") or b""
    known = {paragraph.texts for paragraph in parse(old.decode("utf-8-sig", "replace"), format).paragraphs}
    return lambda paragraph: paragraph.texts not in known
