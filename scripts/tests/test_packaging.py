"""Each way to get the program does the main job outside the checkout. Debug builds, to save time."""

import json
import os
import subprocess
import tarfile
import tempfile
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

from scratch import CHECKOUT, Scratch

TARGET = Path(os.environ.get("HANDOFF_TEST_TOOLS", tempfile.gettempdir()), "packaging-target")


def unpacked(archive: Path, into: Path) -> Path:
    with tarfile.open(archive) as files:
        files.extractall(into, filter="data")
    return into / archive.name.removesuffix(".crate").removesuffix(".tar.gz")


def install(folder: Path, *source: str) -> Path:
    options = ["--locked", "--debug", "--root", str(folder), "--target-dir", str(TARGET)]
    subprocess.run(["cargo", "install", *options, *source], cwd=folder, check=True)
    return folder / "bin/handoff"


def assert_does_the_job(folder: Path, binary: Path) -> None:
    project = Scratch(folder, binary)
    project.handoff("freeze", "--next", "Add the CSV route")
    prompt = project.handoff("resume")
    assert prompt.startswith("[handoff to=builder ")
    assert "Add the CSV route" in prompt
    assert "reviewer" in project.handoff("role", "list")


def test_the_packaged_crate(tmp_path: Path) -> None:
    package = ["cargo", "package", "--locked", "--allow-dirty", "--no-verify", "--target-dir", str(tmp_path)]
    subprocess.run(package, cwd=CHECKOUT, check=True)
    source = unpacked(next(tmp_path.glob("package/*.crate")), tmp_path)
    binary = install(tmp_path, "--path", str(source))
    source.rename(tmp_path / "moved")
    assert_does_the_job(tmp_path, binary)


def test_an_install_from_git(tmp_path: Path) -> None:
    assert_does_the_job(tmp_path, install(tmp_path, "--git", CHECKOUT.as_uri(), "handoff-cli"))


def test_the_release_archive(tmp_path: Path) -> None:
    subprocess.run([CHECKOUT / "scripts/release-archive", tmp_path, "--debug"], check=True)
    release = unpacked(next(tmp_path.glob("*.tar.gz")), tmp_path)
    assert (release / "handoff.1").stat().st_size > 0
    assert_does_the_job(tmp_path, release / "handoff")


@pytest.mark.parametrize(
    ("addition", "is_valid"),
    [
        ("", True),
        ('[[checks]]\nname = "tests"\nrun = "make"\ntimeout = 5', True),
        ('[[checks]]\nname = "tests"', False),
        ('[roles.docs]\nwrite = "docs/**"', False),
    ],
)
def test_the_schema_and_the_program_agree(tmp_path: Path, addition: str, is_valid: bool) -> None:
    project = Scratch(tmp_path)
    schema = json.loads(project.handoff("schema"))
    Draft7Validator.check_schema(schema)
    settings = project.root / "handoff.toml"
    settings.write_text(f"{settings.read_text()}\n{addition}\n")
    assert Draft7Validator(schema).is_valid(tomllib.loads(settings.read_text())) == is_valid
    gate = subprocess.run([project.binary, "gate"], cwd=project.root, env=project.env)
    assert (gate.returncode == 0) == is_valid
