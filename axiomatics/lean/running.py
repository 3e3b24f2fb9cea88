"""Running Lean over an exported folder."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from axiomatics.core.errors import InputError
from axiomatics.lean.folders import library_modules, library_text, module_file, theorem_files
from axiomatics.system.files import read_text, write_atomically
from axiomatics.workers import cores

#: The release that the library is written for.
VERSION = "4.33"
STANDARD_AXIOMS = frozenset(["propext", "Classical.choice", "Quot.sound"])
TIMEOUT, _LONGEST = 600.0, 1e6
_HOW_TO_GET = f"Install it with: conda install -c conda-forge lean4={VERSION} (a download of about 800 MB)"


@dataclass(frozen=True)
class LeanCheck:
    """What Lean made of one file."""

    file: Path
    #: Why it does not pass. It is empty if it does.
    reason: str
    axioms: tuple[str, ...] = ()
    seconds: float = 0.0


class _Refused(Exception):
    """The text is a clause that says why a file does not pass."""


def check_in_lean(
    folder: Path, timeout: float = TIMEOUT, update: Callable[[int, int], None] = lambda done, total: None
) -> list[LeanCheck]:
    """One check for each theorem, or else one for a file of the library. The folder is only read."""
    if not 0 < timeout <= _LONGEST:
        raise InputError(f"the time limit is a positive number of seconds up to a million, not {timeout}")
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. With --lean, name the folder that check or prove wrote.")
    theorems = {path: read_text(path) for path in theorem_files(folder)}
    if not theorems:
        raise InputError(
            f"{folder} holds no theorem in Lean. Write some with check or prove, and --lean {folder}."
        )
    library = library_modules(theorems.values())
    for module in library:
        if not (path := folder / module_file(module)).is_file() or read_text(path) != library_text(module):
            state = (
                "is not the file that this version of Axiomatics writes" if path.is_file() else "is missing"
            )
            return [LeanCheck(path, f"it {state}. Export again.")]
    if (program := shutil.which("lean")) is None:
        raise InputError(f"there is no lean on the PATH. {_HOW_TO_GET}")
    texts = {module: library_text(module) for module in library}
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(cores()) as pool:
        lean = _Lean(program, Path(scratch), timeout)
        compiled: dict[str, Future[LeanCheck]] = {}

        def start(path: Path, text: str) -> Future[LeanCheck]:
            return pool.submit(lean.check, folder, path, text, [compiled[m] for m in library_modules([text])])

        for module, text in texts.items():
            compiled[module] = start(folder / module_file(module), text)
        started = [start(path, text) for path, text in theorems.items()]
        try:
            for done, _ in enumerate(as_completed([*compiled.values(), *started]), 1):
                update(done, len(compiled) + len(started))
        finally:
            pool.shutdown(cancel_futures=True)
        for check in (future.result() for future in compiled.values()):
            if check.reason:
                return [replace(check, reason=f"{check.reason}. The files are written for Lean {VERSION}")]
        checks = [future.result() for future in started]
        found = lean.audit([check.file.stem for check in checks if not check.reason])
    return [check if check.reason else _audited(check, found[check.file.stem]) for check in checks]


def _audited(check: LeanCheck, found: dict[str, Any]) -> LeanCheck:
    if "error" in found:
        return replace(check, reason=f"checking what was compiled fails: {_brief(found['error'])}")
    axioms, module = tuple(sorted(found["rests_on"])), check.file.stem
    reason = "" if found["proves"] else f"it has no theorem {module}.proved of {module}.statement"
    if extra := [name for name in axioms if name not in STANDARD_AXIOMS]:
        reason = f"it rests on more than Lean's standard axioms: {', '.join(extra)}"
    return replace(check, reason=reason, axioms=axioms)


@dataclass(frozen=True)
class _Lean:
    program: str
    #: Where the sources are copied and compiled.
    scratch: Path
    timeout: float

    def run(self, *arguments: str, files: int = 1) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                [self.program, *arguments],
                cwd=self.scratch,
                env=os.environ | {"LEAN_PATH": str(self.scratch)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=min(self.timeout * files, _LONGEST),
            )
        except subprocess.TimeoutExpired:
            raise _Refused(f"Lean did not finish within {self.timeout:g} s. Raise --timeout") from None
        except OSError as error:
            raise InputError(f"cannot run {self.program}: {error.strerror}") from None

    def compile(self, file: Path, text: str) -> None:
        write_atomically(self.scratch / file, text)
        run = self.run("--json", "-o", str(file.with_suffix(".olean")), f"./{file}")
        for message in (json.loads(line) for line in run.stdout.splitlines() if line.startswith('{"')):
            # A proof that is left out is only a warning to Lean.
            if message.get("severity") == "error" or message.get("kind") == "hasSorry":
                raise _Refused(f"line {message['pos']['line']}: {_brief(message['data'])}")
        if run.returncode:
            raise _Refused(f"Lean ended with status {run.returncode}: {_brief(run.stderr or run.stdout)}")

    def check(self, folder: Path, path: Path, text: str, imports: list[Future[LeanCheck]]) -> LeanCheck:
        if any(future.result().reason for future in imports):
            return LeanCheck(path, "a file that it imports fails")
        start, reason = time.perf_counter(), ""
        try:
            self.compile(path.relative_to(folder), text)
        except _Refused as refusal:
            reason = str(refusal)
        return LeanCheck(path, reason, seconds=time.perf_counter() - start)

    def audit(self, modules: list[str]) -> dict[str, dict[str, Any]]:
        """Whatever a file prints of itself is not believed: a program of ours reads what was compiled."""
        write_atomically(self.scratch / "audit" / "Audit.lean", library_text("Audit"))
        try:
            run = self.run("--run", "audit/Audit.lean", *modules, files=len(modules)) if modules else None
            if run and run.returncode:
                raise _Refused(run.stderr or run.stdout or f"Lean ended with status {run.returncode}")
        except _Refused as refusal:
            return {module: {"error": str(refusal)} for module in modules}
        return dict(zip(modules, map(json.loads, run.stdout.splitlines() if run else []), strict=True))


def _brief(message: str) -> str:
    words = " ".join(message.split())
    return words if len(words) <= 200 else f"{words[:200]}…"
