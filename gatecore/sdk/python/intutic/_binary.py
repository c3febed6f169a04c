"""One request to the intutic binary."""

import json
import os
import subprocess
from typing import Any

StrPath = str | os.PathLike[str]

_BUDGET_VARIABLE = "INTUTIC_DECIDE_BUDGET_MS"
_DEFAULT_BUDGET_MS = 7300
# The binary keeps to its budget. This is for its start-up, before it is taken to be stuck.
_GRACE_SECONDS = 10


class BinaryError(Exception):
    """The binary gave no reply. The code is one of DecideEngineError's."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def _budget(given: int | None) -> int:
    if given is not None:
        return given
    text = os.environ.get(_BUDGET_VARIABLE, "").strip() or str(_DEFAULT_BUDGET_MS)
    if not text.isdecimal():
        advice = "set it to a whole number of milliseconds, or unset it"
        raise BinaryError("not_configured", f"{_BUDGET_VARIABLE} is {text!r}\n{advice}")
    return int(text)


def call(
    command: list[str], request: dict[str, Any], *, budget_ms: int | None, home: StrPath | None, binary: StrPath | None
) -> dict[str, Any]:
    """Run an intutic decide command on the request, and return its reply."""
    program = binary or os.environ.get("INTUTIC_BIN") or "intutic"
    flags = [f"--home={os.fspath(home)}"] if home else []
    budget_ms = _budget(budget_ms)
    text = json.dumps({"v": 1, "budgetMs": budget_ms, **request}, allow_nan=False)
    try:
        done = subprocess.run(
            [program, *flags, "decide", *command],
            input=text.encode(),
            capture_output=True,
            timeout=max(budget_ms, 0) / 1000 + _GRACE_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise BinaryError("timeout", f"{program} did not finish in time\nrun intutic doctor") from error
    except OSError as error:
        advice = "put intutic on PATH, or its path in INTUTIC_BIN"
        raise BinaryError("not_configured", f"cannot run {program}: {error.strerror}\n{advice}") from error
    try:
        reply = json.loads(done.stdout)
    except ValueError:
        reply = None
    if not isinstance(reply, dict) or reply.get("v") != 1:
        said = done.stderr.decode(errors="replace").strip()[:300]
        advice = "check that it is a current intutic binary"
        raise BinaryError("bad_response", f"{program} exited {done.returncode} with no reply: {said}\n{advice}")
    return reply
