"""Questions of your own, through intutic decide ask."""

from collections.abc import Mapping
from typing import Any, Literal

from ._binary import BinaryError, StrPath, call
from ._types import Band, ChoiceAnswer, Engine, OptionAnswer, Question, Result, YesNoAnswer


class DecideEngineError(Exception):
    """The engine could not answer.

    The code is not_configured, host_refused, timeout, upstream, no_logprobs or bad_response.
    The status is the server's HTTP status, where it sent one.
    """

    def __init__(self, code: str, message: str, status: int | None = None) -> None:
        super().__init__(code, message, status)
        self.code, self.message, self.status = code, message, status

    def __str__(self) -> str:
        return self.message


def decide(
    state: str,
    questions: Mapping[str, Question],
    *,
    when: str | None = None,
    band: Band | None = None,
    escalate: Literal["ask", "review", "refuse"] | None = None,
    engine: Engine | None = None,
    budget_ms: int | None = None,
    home: StrPath | None = None,
    binary: StrPath | None = None,
) -> Result:
    """Ask the model the questions about state. No canary runs, no pin is checked and nothing is logged.

    Raises ValueError for invalid arguments, and DecideEngineError when the engine cannot answer.
    """
    request = {
        "state": state,
        "questions": dict(questions),
        "when": when,
        "band": band,
        "escalate": escalate,
        "engine": engine,
    }
    try:
        reply = call(["ask"], request, budget_ms=budget_ms, home=home, binary=binary)
    except BinaryError as error:
        raise DecideEngineError(error.code, str(error)) from error
    if failure := reply.get("failure"):
        if failure["code"] == "bad_input":
            raise ValueError(failure["message"])
        raise DecideEngineError(failure["code"], failure["message"], failure["status"])
    return Result(
        answers={name: _answer(answer) for name, answer in reply["answers"].items()},
        value=reply["value"],
        outcome=reply["outcome"],
        code=reply["code"],
        via=reply["via"],
        error=reply["error"],
        model=reply["model"],
        model_digest=reply["modelDigest"],
        digest_strength=reply["digestStrength"],
        adapter=reply["adapter"],
        latency_ms=reply["latencyMs"],
    )


def _answer(answer: dict[str, Any]) -> YesNoAnswer | ChoiceAnswer:
    if answer["type"] == "yes_no":
        return YesNoAnswer(answer["p"], answer["value"])
    options = {name: OptionAnswer(o["p"], o["spread"], o["value"]) for name, o in answer["options"].items()}
    return ChoiceAnswer(answer["choice"], options, answer["perOrder"])
