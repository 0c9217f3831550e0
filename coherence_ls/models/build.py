"""Make a scorer from its files. Each import is put off until it is needed, as torch takes seconds."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coherence_ls.models.manifest import ScorerName
from coherence_ls.models.protocol import Scorer

if TYPE_CHECKING:
    import torch

IN_ONNX: tuple[ScorerName, ...] = ("discriminative", "topic")


@dataclass(frozen=True)
class Parts:
    """A scorer's config and its files. It has only those that its manifest names."""

    config: dict[str, Any]
    files: dict[str, Path]


def in_onnx(name: ScorerName, parts: Parts, ranges: Path | None) -> Scorer:
    """In 8 bits or, without `ranges`, in full precision."""
    from coherence_ls.models.onnx_scorers import OnnxDiscriminative, OnnxTopic

    if name == "topic":
        return OnnxTopic(parts.files["backbone"], rounded=ranges is not None)
    return OnnxDiscriminative(parts.files["backbone"], parts.files["weights"], parts.config["tuned_layers"], ranges)


def in_torch(name: ScorerName, parts: Parts, device: "torch.device") -> Scorer:
    files = parts.files
    if name == "discriminative":
        from coherence_ls.models.discriminative import Discriminative

        return Discriminative(files["backbone"], files["weights"], parts.config["tuned_layers"], device)
    if name == "generative":
        from coherence_ls.models.generative import Generative

        return Generative(files["backbone"], device)
    if name == "topic":
        from coherence_ls.models.topic import Topic

        return Topic(files["backbone"], device)
    from coherence_ls.models.lstm import LstmShape
    from coherence_ls.models.lstm_scorers import LstmDiscriminative, LstmGenerative

    given = LstmShape.model_validate(parts.config["shape"]), files["weights"], files["vocabulary"], device
    if name == "lstm-discriminative":
        return LstmDiscriminative(*given)
    return LstmGenerative(*given, both=name == "lstm-generative")
