"""What decide() takes and returns. Its inputs are spelled as in a decide: rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

Value = Literal["T", "F", "U"]


class Band(TypedDict):
    """A probability is T at or above yes_at, F below no_below, and U between."""

    yes_at: float
    no_below: float


class _RequiredQuestion(TypedDict):
    type: Literal["yes_no", "choice"]
    ask: str


class Question(_RequiredQuestion, total=False):
    """One fact to ask for. A choice has options, to which none_of_these is added."""

    options: Sequence[str]
    band: Band


class Engine(TypedDict, total=False):
    """A model server that you run, with the keys of engine.json."""

    url: str
    adapter: Literal["logprobs", "systemone", "decisions"]
    model: str
    timeoutMs: int
    parallel: int
    structured: bool
    ollama: bool


@dataclass(frozen=True)
class YesNoAnswer:
    """The probability of yes, or None when the state was too large."""

    p: float | None
    value: Value
    type: Literal["yes_no"] = "yes_no"


@dataclass(frozen=True)
class OptionAnswer:
    """An option's mean probability over the orders asked, and its range."""

    p: float | None
    spread: float | None
    value: Value


@dataclass(frozen=True)
class ChoiceAnswer:
    """Every option's answer. The choice is the option whose value is T, if there is one."""

    choice: str | None
    options: dict[str, OptionAnswer]
    per_order: list[dict[str, float]]
    type: Literal["choice"] = "choice"


@dataclass(frozen=True)
class Result:
    """What the model said. Without a when, value, outcome, code and via are None."""

    answers: dict[str, YesNoAnswer | ChoiceAnswer]
    value: Value | None
    outcome: Literal["allow", "refuse", "escalate"] | None
    code: Literal["DECIDE_REFUSED", "DECIDE_ESCALATED"] | None
    via: Literal["ask", "review"] | None
    error: Literal["too_large"] | None
    model: str | None
    model_digest: str | None
    digest_strength: Literal["strong", "weak"] | None
    adapter: str | None
    latency_ms: int
