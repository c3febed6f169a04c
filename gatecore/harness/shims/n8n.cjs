// The intutic external hook for n8n. Written by intutic gates install.
"use strict";

const gate = require("./gate.cjs");

/** @param {{ nodes: unknown }} workflow */
async function preExecute({ nodes }) {
  const answer = await gate.send("workflow.preExecute", { nodes });
  if (answer) throw new Error(answer.reason);
}

module.exports = { workflow: { preExecute: [preExecute] } };
