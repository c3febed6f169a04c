export type { BinaryOptions } from "./binary.js";
export { DecideEngineError, type DecideOptions, decide } from "./decide.js";
export { Gate, type GateOptions, IntuticGateEscalation, IntuticGateRefusal } from "./gate.js";
export type * from "./types.js";
