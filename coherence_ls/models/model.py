"""A model: the scorers that a manifest names, each loaded when it is first needed."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from coherence_ls.errors import CoherenceError, ModelError
from coherence_ls.models.backbones import Backbone, fetch
from coherence_ls.models.manifest import Manifest, ScorerName
from coherence_ls.models.protocol import Pair, Report, Row, Scorer, no_report
from coherence_ls.paths import weights_dir

log = logging.getLogger(__name__)

Measure = ScorerName | Literal["connectives"]
SCORING_VERSION = 1
"""Raised whenever a scorer's code changes its numbers, so that cached ones are not reused."""


class Model:
    """`name` is one of the shipped manifest's models, or a folder that `train.adapt` wrote."""

    def __init__(self, name: str = "default", device: str = "auto", report: Report = no_report) -> None:
        self.folder, self.manifest = weights_dir(), Manifest.read(weights_dir())
        if name not in self.manifest.models:
            if not Path(name).expanduser().is_dir():
                raise ModelError(f"no model {name!r}: give a folder, or one of {', '.join(self.manifest.models)}")
            self.folder = Path(name).expanduser()
            self.manifest, name = Manifest.read(self.folder), "default"
        if (
            name not in self.manifest.models
            or not set(self.manifest.models[name].scorers) <= self.manifest.scorers.keys()
        ):
            raise ModelError(f"{self.folder}: the manifest has no complete model named {name!r}")
        self.spec = self.manifest.models[name]
        self.device, self.report = device, report
        self._loaded: dict[ScorerName, Any] = {}

    def calibration_file(self) -> Path:
        return self.manifest.verified(self.folder, self.spec.calibration)

    def identity(self, measure: Measure) -> bytes:
        """Differs whenever the numbers of `measure` could."""
        spec = self.manifest.scorers[_scorer_of(measure)]
        parts = (SCORING_VERSION, measure, spec.backbone, self.manifest.sha256.get(spec.weights or ""))
        return hashlib.blake2b(repr(parts).encode(), digest_size=16).digest()

    @property
    def backbones(self) -> list[Backbone]:
        return [self.manifest.scorers[name].backbone for name in self.spec.scorers]

    def load(self) -> None:
        for name in self.spec.scorers:
            self._scorer(name)

    def _build(self, name: ScorerName, backbone: Path) -> Scorer:
        from coherence_ls.models.device import choose_device  # these imports bring in torch

        spec, device = self.manifest.scorers[name], choose_device(self.device)
        self.device = str(device)
        if name == "discriminative":
            from coherence_ls.models.discriminative import Discriminative

            weights = self.manifest.verified(self.folder, spec.weights or "")
            return Discriminative(backbone, weights, spec.config["tuned_layers"], device)
        if name == "generative":
            from coherence_ls.models.generative import Generative

            return Generative(backbone, device)
        from coherence_ls.models.topic import Topic

        return Topic(backbone, device)

    def _scorer(self, name: ScorerName) -> Any:
        if name not in self._loaded:
            backbone = self.manifest.scorers[name].backbone
            folder = fetch(backbone, self.report)
            self.report("Loading the models", None)
            try:
                self._loaded[name] = self._build(name, folder)
            except (CoherenceError, MemoryError):
                raise
            except Exception as error:  # safetensors and tokenizers raise plain exceptions on a damaged file
                if self._on_accelerator and isinstance(error, RuntimeError):
                    raise
                log.exception("cannot load %s", backbone.name)
                raise ModelError(f"cannot load {backbone.name}; run `coherence-ls download --force`") from None
        return self._loaded[name]

    @property
    def _on_accelerator(self) -> bool:
        return self.device not in ("cpu", "auto")

    def measure(self, measure: Measure, pairs: Sequence[Pair]) -> list[Row]:
        try:
            scorer = self._scorer(_scorer_of(measure))
            rows: list[Row] = scorer.connectives(pairs) if measure == "connectives" else scorer.measure(pairs)
            return rows
        except MemoryError:
            raise ModelError("the models ran out of memory") from None
        except RuntimeError as error:
            reason = str(error).partition("\n")[0]
            if not self._on_accelerator:
                raise ModelError(f"the models failed: {reason}") from None
            log.warning("going on with the CPU: %s failed: %s", self.device, reason)
            self.device, self._loaded = "cpu", {}
            return self.measure(measure, pairs)


def _scorer_of(measure: Measure) -> ScorerName:
    return "discriminative" if measure == "connectives" else measure
