"""What can be told about the machine without importing torch."""

import os
import runpy
import shutil
from importlib.util import find_spec
from pathlib import Path

import psutil

MOST_THREADS = 4


def threads() -> int:
    """How many inputs to run side by side. With more than two cores, one is left to the editor."""
    process, wanted = psutil.Process(), os.environ.get("OMP_NUM_THREADS", "")
    cores = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1
    cores = min(cores, int(wanted)) if wanted.isdecimal() and int(wanted) else cores
    return min(cores if cores <= 2 else cores - 1, MOST_THREADS)


def why_no_cuda() -> str | None:
    """Why CUDA is not worth trying, if there is a reason."""
    torch = find_spec("torch")
    if not (torch and torch.origin and runpy.run_path(str(Path(torch.origin).with_name("version.py")))["cuda"]):
        return "this build of torch has no CUDA"
    return None if shutil.which("nvidia-smi") or Path("/dev/nvidiactl").exists() else "no NVIDIA driver was found"
