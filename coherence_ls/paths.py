"""Where the package keeps its files."""

import os
from pathlib import Path

import platformdirs

NAME = "coherence-ls"


def _shipped(name: str) -> Path:
    """Shipped data lies inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).exists() else package.parent / name


def weights_dir() -> Path:
    return _shipped("weights")


def rules_page() -> Path:
    return _shipped("docs") / "rules.md"


def cache_dir() -> Path:
    return Path(os.environ.get("COHERENCE_LS_CACHE") or platformdirs.user_cache_path(NAME, appauthor=False))


def log_file() -> Path:
    return platformdirs.user_log_path(NAME, appauthor=False) / f"{NAME}.log"
