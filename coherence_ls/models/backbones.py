"""Pretrained backbones: fetched once from the hub at a pinned revision, then read from the cache."""

import logging
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from coherence_ls.errors import ModelError
from coherence_ls.models.protocol import Report, no_report

log = logging.getLogger(__name__)

FILES = ("config.json", "tokenizer.json", "model.safetensors")


class Backbone(BaseModel, frozen=True, extra="forbid"):
    name: str
    """A repository on the hub or, with no revision, a local folder."""
    revision: str | None = None


ALBERT = Backbone(name="albert/albert-base-v2", revision="8e2f239c5f8a2c0f253781ca60135db913e5c80c")
MINILM = Backbone(name="sentence-transformers/all-MiniLM-L6-v2", revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
SMOLLM = Backbone(name="HuggingFaceTB/SmolLM2-135M", revision="93efa2f097d58c2a74874c7e644dbc9b0cee75a2")


def _download(backbone: Backbone, file: str, report: Report, force: bool) -> str:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    label = f"Downloading {backbone.name}"

    class Reporting(tqdm):  # type: ignore[type-arg]
        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            report(label, min(1.0, self.n / self.total) if self.total else None)

    report(label, None)
    try:
        return hf_hub_download(
            backbone.name, file, revision=backbone.revision, tqdm_class=Reporting, force_download=force
        )
    except Exception as error:  # the hub raises its own errors, the HTTP client's and the file system's
        log.warning("download of %s/%s failed: %r", backbone.name, file, error)
        cause = error.strerror if isinstance(error, OSError) and error.strerror else "no connection, or it was cut off"
        raise ModelError(
            f"cannot download {backbone.name} ({cause}). Run `coherence-ls download` once you are online"
        ) from None


def _cached(backbone: Backbone, file: str) -> str | None:
    if backbone.revision is None:
        return str(path) if (path := Path(backbone.name, file)).is_file() else None
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(backbone.name, file, revision=backbone.revision)
    return found if isinstance(found, str) else None


def is_present(backbone: Backbone) -> bool:
    return all(_cached(backbone, file) for file in FILES)


def fetch(backbone: Backbone, report: Report = no_report, *, force: bool = False) -> Path:
    """The folder that holds the backbone. The network is used only for a file that the cache lacks.

    The hub's client names a file only when it is whole, so one that was cut off is never found here.
    """
    if backbone.revision is None:
        if not is_present(backbone):
            raise ModelError(f"{backbone.name}: a backbone's folder must hold {', '.join(FILES)}")
        return Path(backbone.name)
    paths = [(not force and _cached(backbone, file)) or _download(backbone, file, report, force) for file in FILES]
    return Path(paths[0]).parent
