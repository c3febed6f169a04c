// Runs the intutic hook for a plugin. It holds no rule logic, and never ends its host.
"use strict";

const { spawn, spawnSync } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { join } = require("node:path");

/** @typedef {{ block?: boolean, reason?: string, [key: string]: unknown }} Answer */

const timeout = 9000;
const killSignal = "SIGKILL";

/**
 * The program and arguments that were installed for an event.
 * @param {string} event
 * @returns {[string, string[]]}
 */
function command(event) {
  /** @type {Record<string, string[] | undefined>} */
  const hooks = JSON.parse(readFileSync(join(__dirname, "hooks.json"), "utf8"));
  const [program, ...args] = hooks[event] ?? [];
  if (program === undefined) throw new Error(`none is installed for ${event}`);
  return [program, args];
}

/**
 * Reads what a finished hook said. Only a clean, silent exit is no objection.
 * @param {number | string | null} exit its status, or the signal that ended it
 * @param {string} stdout
 * @returns {Answer | undefined}
 */
function answer(exit, stdout) {
  if (exit !== 0) throw new Error(`it ended with ${exit}`);
  if (stdout === "") return undefined;
  /** @type {Answer | null} */
  const said = JSON.parse(stdout);
  if (!said?.block && !said?.requireApproval) throw new Error("its answer makes no sense");
  return said;
}

/**
 * @param {unknown} fault
 * @returns {Answer}
 */
function refusal(fault) {
  const cause = fault instanceof Error ? fault.message : String(fault);
  return { block: true, reason: `GOVERNANCE_UNAVAILABLE — the hook did not run (${cause}); see intutic doctor` };
}

/**
 * Sends an event to the hook. It never rejects: any fault comes back as a refusal.
 * @param {string} event
 * @param {object} payload
 * @returns {Promise<Answer | undefined>}
 */
async function send(event, payload) {
  try {
    const input = JSON.stringify(payload);
    const hook = spawn(...command(event), {
      signal: AbortSignal.timeout(timeout),
      killSignal,
      stdio: ["pipe", "pipe", "ignore"],
    });
    let stdout = "";
    hook.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
    hook.stdin.on("error", () => {}).end(input); // a hook may answer before it has read it all
    /** @type {number | string | null} */
    const exit = await new Promise((resolve, reject) => {
      hook.on("error", reject).on("close", (status, signal) => resolve(status ?? signal));
    });
    return answer(exit, stdout);
  } catch (fault) {
    return refusal(fault);
  }
}

/**
 * As send, for a host that may not wait for a promise.
 * @param {string} event
 * @param {object} payload
 * @returns {Answer | undefined}
 */
function sendSync(event, payload) {
  try {
    const input = JSON.stringify(payload);
    const hook = spawnSync(...command(event), { timeout, killSignal, input, encoding: "utf8" });
    if (hook.error && hook.status === null) throw hook.error;
    return answer(hook.status ?? hook.signal, hook.stdout);
  } catch (fault) {
    return refusal(fault);
  }
}

module.exports = { send, sendSync };
