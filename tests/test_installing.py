"""stepreg works away from its checkout, however it was installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.external

ROOT = Path(__file__).parents[1]
UV = sys.executable, "-m", "uv"


def call(*command, cwd, typed=""):
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"}
    return subprocess.check_output(command, cwd=cwd, env=environment, input=typed, encoding="utf-8")


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """The repository is made from the sdist, so that it holds changes not yet committed."""
    folder = tmp_path_factory.mktemp("sources")
    call(sys.executable, "-m", "hatchling", "build", "-d", folder, cwd=ROOT)
    [wheel], [sdist] = folder.glob("*.whl"), folder.glob("*.tar.gz")
    call("tar", "-xf", sdist.name, cwd=folder)
    tree = folder / sdist.name.removesuffix(".tar.gz")
    author = "-c", "user.name=test", "-c", "user.email=test@example.org"
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "All"]):
        call("git", *command, cwd=tree)
    return {"wheel": wheel, "sdist": sdist, "git": f"git+{tree.as_uri()}"}


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """The folder of programs in a new environment. The first install brings the dependencies."""
    folder = tmp_path_factory.mktemp("environment")
    call(*UV, "venv", "--python", sys.executable, folder, cwd=folder)
    return folder / ("Scripts" if os.name == "nt" else "bin")


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
@pytest.mark.parametrize("installer", ["uv", "pip"])
def test_an_installed_copy_explains_and_sets_exercises(
    installer, source, sources, programs, tmp_path
):
    python = "--python", shutil.which("python", path=programs)
    install = {
        "uv": [*UV, "pip", "install", *python],
        "pip": [sys.executable, "-m", "pip", *python, "install"],
    }
    call(*UV, "pip", "uninstall", *python, "stepreg", cwd=tmp_path)
    assert not shutil.which("stepreg", path=programs)
    call(*install[installer], sources[source], cwd=tmp_path)
    stepreg = shutil.which("stepreg", path=programs)
    marks = ROOT / "examples" / "marks.csv"
    assert "43/35" in call(stepreg, "explain", marks, "marks ~ hours", cwd=tmp_path)
    practised = call(stepreg, "practice", "residual-by-hand", cwd=tmp_path, typed="show\nquit\n")
    assert "Answer to at least" in practised
