import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from axiomatics.checking import examination
from axiomatics.system.budget import ROUNDS

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def cli(tmp_path):
    """Run the command line in a fresh process, in the test's own folder."""

    def run(*arguments):
        command = [sys.executable, "-m", "axiomatics", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def brief(monkeypatch):
    """A short search and one real attempt at a proof. Unlike a time limit, it is the same on any machine."""
    monkeypatch.setattr(examination, "ROUNDS", (ROUNDS[0], replace(ROUNDS[2], cases=80)))


@pytest.fixture(scope="session")
def examples_in():
    """The Python examples of a page of the manual, as one program."""

    def read(page):
        text = (Path(__file__).parent.parent / "docs" / page).read_text()
        return "\n\n".join(re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE))

    return read
