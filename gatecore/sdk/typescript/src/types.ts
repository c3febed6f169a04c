/** True, false or unknown. */
export type Value = "T" | "F" | "U";

/** A probability is T at or above yes_at, F below no_below, and U between. */
export interface Band {
  yes_at: number;
  no_below: number;
}

/** One fact to ask for, spelled as in a decide: rule. A choice gains the option none_of_these. */
export type Question =
  | { type: "yes_no"; ask: string; band?: Band }
  | { type: "choice"; ask: string; options: readonly string[]; band?: Band };

export type Questions = Record<string, Question>;

/** A model server that you run, with the keys of engine.json. */
export interface Engine {
  url?: string;
  adapter?: "logprobs" | "systemone" | "decisions";
  model: string;
  timeoutMs?: number;
  parallel?: number;
  structured?: boolean;
  ollama?: boolean;
}

export type EngineErrorCode =
  "not_configured" | "host_refused" | "timeout" | "upstream" | "no_logprobs" | "bad_response";

export interface YesNoAnswer {
  type: "yes_no";
  /** The probability of yes, or null when the state was too large. */
  p: number | null;
  value: Value;
}

export interface ChoiceAnswer<Option extends string = string> {
  type: "choice";
  /** The option whose value is T, if there is one. */
  choice: Option | null;
  /** Each option's mean probability over the orders asked, and its range. */
  options: Record<Option, { p: number | null; spread: number | null; value: Value }>;
  perOrder: Record<Option, number>[];
}

export type Answer<Q extends Question = Question> = Q extends { options: readonly (infer Option extends string)[] }
  ? ChoiceAnswer<Option | "none_of_these">
  : YesNoAnswer;

/** What the model said. Without a when, value, outcome, code and via are null. */
export interface Result<Qs extends Questions = Questions> {
  answers: { [Name in keyof Qs]: Answer<Qs[Name]> };
  value: Value | null;
  outcome: "allow" | "refuse" | "escalate" | null;
  code: "DECIDE_REFUSED" | "DECIDE_ESCALATED" | null;
  via: "ask" | "review" | null;
  error: "too_large" | null;
  model: string | null;
  modelDigest: string | null;
  digestStrength: "strong" | "weak" | null;
  adapter: string | null;
  latencyMs: number;
}
