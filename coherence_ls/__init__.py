"""Check the flow of prose. `Analyzer` is the Python interface; importing it does not import torch."""

from coherence_ls.advice.analyzer import Analyzer
from coherence_ls.advice.results import Finding, ParagraphScore
from coherence_ls.advice.settings import Settings
from coherence_ls.errors import CoherenceError

__all__ = ["Analyzer", "CoherenceError", "Finding", "ParagraphScore", "Settings"]
