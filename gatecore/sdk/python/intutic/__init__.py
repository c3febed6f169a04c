"""Ask a self-hosted model, and gate an agent's tool calls, through the intutic binary."""

from ._decide import DecideEngineError, decide
from ._gate import Gate, IntuticGateEscalation, IntuticGateRefusal
from ._types import Band, ChoiceAnswer, Engine, OptionAnswer, Question, Result, YesNoAnswer

__all__ = [
    "Band",
    "ChoiceAnswer",
    "DecideEngineError",
    "Engine",
    "Gate",
    "IntuticGateEscalation",
    "IntuticGateRefusal",
    "OptionAnswer",
    "Question",
    "Result",
    "YesNoAnswer",
    "decide",
]
