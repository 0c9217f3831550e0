"""The project as it is installed elsewhere. Dependencies are borrowed from this environment."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import EXAMPLE, ORDERED, ROOT, commit_all


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository of its own, so that changes not yet committed are tested too."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("coherence_ls", "weights", "docs"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, folder)
    commit_all(folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_check_works_outside_the_checkout(repository, tmp_path, source):
    pip, options = [sys.executable, "-m", "pip", "-q"], ["--no-deps", "--no-build-isolation"]
    wanted = f"git+{repository.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", *options, "-w", tmp_path, repository], check=True)
        (wanted,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", *options, "--target", site := tmp_path / "site", wanted], check=True)

    def run(*command):
        environment = os.environ | {"PYTHONPATH": str(site), "COHERENCE_LS_CACHE": str(tmp_path)}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    shipped = run(sys.executable, "-c", "from coherence_ls.paths import *; print(weights_dir(), rules_page())")
    assert [Path(path).is_relative_to(site) and Path(path).exists() for path in shipped.stdout.split()] == [True, True]
    done = run(site / "bin" / "coherence-ls", "check", EXAMPLE)
    assert done.returncode == 1 and "off-topic" in done.stdout


def test_the_pre_commit_hook(repository, tmp_path):
    (project := tmp_path / "project").mkdir()
    shutil.copy(EXAMPLE, project)
    (project / "good.md").write_text(ORDERED)
    commit_all(project)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PRE_COMMIT_HOME": str(tmp_path / "home"), "PATH": path}
    for name, status in (("good.md", 0), (EXAMPLE.name, 1)):
        command = [sys.executable, "-m", "pre_commit", "try-repo", repository, "coherence-ls-system", "--files", name]
        done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
        assert (done.returncode, "off-topic" in done.stdout) == (status, bool(status)), done.stdout
