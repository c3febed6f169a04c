import { execFile } from "node:child_process";
import type { EngineErrorCode } from "./types.js";

/** Where the binary and its settings are, and how long it may take. */
export interface BinaryOptions {
  /** The model's time for one call. Default: INTUTIC_DECIDE_BUDGET_MS, else 7300. */
  budgetMs?: number;
  /** Default: INTUTIC_HOME, else ~/.intutic. */
  home?: string;
  /** Default: INTUTIC_BIN, else intutic on PATH. */
  binary?: string;
}

/** The binary keeps to its budget. This is for its start-up, before it is taken to be stuck. */
const GRACE_MS = 10_000;

/** The binary gave no reply. */
export class BinaryError extends Error {
  constructor(
    readonly code: EngineErrorCode,
    message: string,
  ) {
    super(message);
  }
}

function budgetFromEnvironment(): number {
  const text = process.env.INTUTIC_DECIDE_BUDGET_MS?.trim() || "7300";
  if (!/^\d+$/.test(text)) {
    const advice = "set it to a whole number of milliseconds, or unset it";
    throw new BinaryError("not_configured", `INTUTIC_DECIDE_BUDGET_MS is ${JSON.stringify(text)}\n${advice}`);
  }
  return Number(text);
}

function parse(stdout: string): { v?: unknown } | null {
  try {
    return JSON.parse(stdout);
  } catch {
    return null;
  }
}

/** Runs an intutic decide command on the request, and returns its reply. */
export async function call<Reply>(command: string[], request: object, options: BinaryOptions): Promise<Reply> {
  const program = options.binary || process.env.INTUTIC_BIN || "intutic";
  const flags = options.home ? [`--home=${options.home}`] : [];
  const budgetMs = options.budgetMs ?? budgetFromEnvironment();
  const text = JSON.stringify({ v: 1, budgetMs, ...request });
  const limits = { timeout: Math.ceil(Math.max(budgetMs, 0)) + GRACE_MS, killSignal: "SIGKILL" } as const;
  return new Promise((resolve, reject) => {
    const child = execFile(program, [...flags, "decide", ...command], limits, (error, stdout, stderr) => {
      const reply = parse(stdout);
      if (reply?.v === 1) {
        resolve(reply as Reply);
      } else if (error?.killed) {
        reject(new BinaryError("timeout", `${program} did not finish in time\nrun intutic doctor`));
      } else if (typeof error?.code === "string") {
        const advice = "put intutic on PATH, or its path in INTUTIC_BIN";
        reject(new BinaryError("not_configured", `cannot run ${program}: ${error.code}\n${advice}`));
      } else {
        const cause = `${program} exited ${child.exitCode} with no reply: ${stderr.trim().slice(0, 300)}`;
        reject(new BinaryError("bad_response", `${cause}\ncheck that it is a current intutic binary`));
      }
    });
    // The binary stops reading a request that is too large, and says so in its reply.
    child.stdin?.on("error", () => {}).end(text);
  });
}
