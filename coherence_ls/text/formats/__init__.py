"""One module per format. Each has `read(source)`, which returns the document's blocks in order."""

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import PurePath

from coherence_ls.errors import InputError
from coherence_ls.text.blocks import Block

SUFFIXES = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd"), "markdown"),
    ".mdx": "mdx",
    **dict.fromkeys((".tex", ".ltx", ".latex"), "latex"),
    **dict.fromkeys((".rst", ".rest"), "rst"),
    **dict.fromkeys((".txt", ".text"), "plain"),
}
LANGUAGE_IDS = {
    **dict.fromkeys(("markdown", "quarto", "rmd", "rmarkdown", "pandoc"), "markdown"),
    **dict.fromkeys(("mdx", "markdown.mdx"), "mdx"),
    **dict.fromkeys(("latex", "tex", "plaintex"), "latex"),
    **dict.fromkeys(("rst", "restructuredtext"), "rst"),
}
FORMATS = tuple(dict.fromkeys(SUFFIXES.values()))


def format_of(name: str, language_id: str = "") -> str:
    """An editor's language id decides, unless it says no more than the suffix: editors call unknown files text."""
    by_suffix, by_id = SUFFIXES.get(PurePath(name).suffix.lower(), "plain"), LANGUAGE_IDS.get(language_id.lower())
    return by_suffix if by_id is None or (by_id, by_suffix) == ("markdown", "mdx") else by_id


def reader(format: str) -> Callable[[str], Iterable[Block]]:
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    read: Callable[[str], Iterable[Block]] = import_module(f"{__name__}.{format}").read  # parsers load on first use
    return read
