// The intutic extension for Pi. Written by intutic gates install.
import gate from "./gate.cjs";

/** @typedef {{ cwd: string, sessionManager: { getSessionId(): string } }} Context */
/** @typedef {(event: Record<string, unknown>, ctx: Context) => Promise<unknown>} Handler */

/** @param {{ on(name: string, handler: Handler): void }} pi */
export default function intutic(pi) {
  /** @type {(name: string, event: object, ctx: Context) => ReturnType<typeof gate.send>} */
  const send = (name, event, ctx) =>
    gate.send(name, { ...event, cwd: ctx.cwd, sessionId: ctx.sessionManager.getSessionId() });

  pi.on("tool_call", (event, ctx) => send("tool_call", event, ctx));
  pi.on("tool_result", async (event, ctx) => void (await send("tool_result", event, ctx)));
  pi.on("session_start", async (event, ctx) => void (await send("session_start", { source: event.reason }, ctx)));
}
