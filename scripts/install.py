"""Install coherence-ls into a virtual environment, with a CPU build of torch where there is no GPU.

Usage: python3 install.py ENVIRONMENT PIP_ARGUMENT...
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

TORCH = "2.13.0"


def succeeds(*command: "str | Path") -> bool:
    return subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False).returncode == 0


def install_cpu_torch(python: Path) -> bool:
    """From pip's own sources if they have it, and otherwise through uv, which knows where PyTorch keeps it."""
    pip = (python, "-m", "pip", "install")
    return succeeds(*pip, f"torch=={TORCH}+cpu") or (
        succeeds(*pip, "uv")
        and succeeds(python, "-m", "uv", "pip", "install", "--torch-backend=cpu", "--python", python, "torch")
    )


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script runs before any requirement is checked
        sys.exit(f"coherence-ls needs Python 3.11 or later; this is {sys.version.split()[0]}")
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    environment = Path(sys.argv[1])
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (python.exists() and succeeds(python, "-m", "pip", "--version")):
        print(f"Creating {environment}", file=sys.stderr, flush=True)
        venv.create(environment, with_pip=True)

    # Only on Linux is the usual build of torch the CUDA one, of several gigabytes.
    has_gpu = shutil.which("nvidia-smi") and succeeds("nvidia-smi", "-L")
    if sys.platform == "linux" and not has_gpu and not succeeds(python, "-m", "pip", "show", "torch"):
        print("Installing torch for the CPU", file=sys.stderr, flush=True)
        if not install_cpu_torch(python):
            print("No CPU build of torch could be had; taking the usual one", file=sys.stderr, flush=True)
    print("Installing coherence-ls", file=sys.stderr, flush=True)
    command = [str(python), "-m", "pip", "install", "--quiet", *sys.argv[2:]]
    # pip warns of every package that an extra local index lacks; its words matter only if it fails.
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        sys.exit(done.stderr.strip())


if __name__ == "__main__":
    main()
