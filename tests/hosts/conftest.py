"""A test that takes `project` runs once on each host, or on those that its `hosts` mark names."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest

from rig.hosts import HOSTS
from rig.project import Project


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "hosts(*names): the hosts that this test runs on")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    mark = metafunc.definition.get_closest_marker("hosts")
    metafunc.parametrize("project", mark.args if mark else list(HOSTS), indirect=True)


@pytest.fixture
def project(request: pytest.FixtureRequest) -> Iterator[Project]:
    # Not pytest's tmp_path: hosts put sockets in there, whose paths must be short.
    scratch = Path(tempfile.mkdtemp(prefix="handoff-"))
    failures = request.session.testsfailed
    print(f"On failure the files stay in {scratch}")
    yield Project(scratch, HOSTS[request.param])
    if request.session.testsfailed == failures:
        shutil.rmtree(scratch, ignore_errors=True)


def pytest_unconfigure(config: pytest.Config) -> None:
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if isinstance(reporter, pytest.TerminalReporter):
        passed, failed, errors = (len(reporter.stats.get(kind, [])) for kind in ("passed", "failed", "error"))
        reporter.write_line(f"{passed} passed, {failed + errors} failed")
