import { BinaryError, type BinaryOptions, call } from "./binary.js";
import type { Band, Engine, EngineErrorCode, Questions, Result } from "./types.js";

export interface DecideOptions extends BinaryOptions {
  /** Combines the answers, as in a rule: "exports AND dest != none_of_these". */
  when?: string;
  band?: Band;
  escalate?: "ask" | "review" | "refuse";
  /** Replaces the configured engine. */
  engine?: Engine;
}

/** The engine could not answer. The status is the server's HTTP status, where it sent one. */
export class DecideEngineError extends Error {
  override name = "DecideEngineError";

  constructor(
    readonly code: EngineErrorCode,
    message: string,
    readonly status: number | null = null,
  ) {
    super(message);
  }
}

interface Failure {
  failure: { code: EngineErrorCode | "bad_input"; status: number | null; message: string };
}

/**
 * Asks the model the questions about state. No canary runs, no pin is checked and nothing is logged.
 * Rejects with a TypeError for invalid arguments, and a DecideEngineError when the engine cannot answer.
 */
export async function decide<const Qs extends Questions>(
  state: string,
  questions: Qs,
  options: DecideOptions = {},
): Promise<Result<Qs>> {
  // Unknown options go on to the binary, which names a misspelled one.
  const { budgetMs, home, binary, ...rest } = options;
  const reply = await call<Result<Qs> | Failure>(
    ["ask"],
    { ...rest, state, questions },
    { budgetMs, home, binary },
  ).catch((error) => {
    throw error instanceof BinaryError ? new DecideEngineError(error.code, error.message) : error;
  });
  if ("failure" in reply) {
    const { code, message, status } = reply.failure;
    throw code === "bad_input" ? new TypeError(message) : new DecideEngineError(code, message, status);
  }
  return reply;
}
