import assert from "node:assert/strict";
import { misspelling, strayFields } from "../../lib/agent_host/action_fields.ts";
import { readText, tempFile, write } from "../support/files.ts";
import { agentFile, assertReplays, drive, room, run, scriptedAgent } from "../support/run.ts";

const DRIVE = { kind: "drive", forwardMps: 1, turnRadps: 0 };
const meantIn = (action) => misspelling(action, strayFields(action))?.match(/did you mean "(\w+)"/)[1];

Deno.test("misspelling() names the field that was meant", () => {
  const names = {
    holdS: ["holdSec", "hold_s", "holds", "hold", "HoldS", "hodlS", "holdSeconds", "hold_ms", "duration", "durationS"],
    leftMps: ["left_mps", "leftMPS", "lateralMps", "strafe", "vy"],
    rampMps2: ["rampMps", "ramp_mps2", "accelMps2"],
    rampRadps2: ["rampRadps", "ramp_radps_2"],
    overlaps: ["overlap", "overlapping"],
    chances: ["chance"],
    recheck: ["reCheck", "re_check"],
  };
  for (const [meant, typos] of Object.entries(names)) {
    for (const typo of typos) assert.equal(meantIn({ ...DRIVE, [typo]: 1 }), meant, typo);
  }
  assert.equal(meantIn({ kind: "drive", forward_mps: 1, turnRadps: 0 }), "forwardMps");
});

Deno.test("misspelling() lets an agent's own fields pass", () => {
  for (const own of ["debug", "reason", "confidence", "note", "leftRangeM", "holding", "turnDeg", "odds", "mode"]) {
    assert.equal(meantIn({ ...DRIVE, [own]: 1 }), undefined, own);
  }
  assert.equal(meantIn({ ...DRIVE, holdS: 1, holdMs: 1000 }), undefined);
  assert.equal(meantIn({ kind: "finish", duration: 3 }), undefined);
});

Deno.test("a misspelt field is a fault wherever the agent runs, and replays as one", async () => {
  const action = { ...DRIVE, holdSec: 6.4 };
  const json = JSON.stringify(action);
  const python = tempFile("snake.py", `needs = []\ndef start(context): return lambda _: ${json}`);
  const shell = tempFile(
    "shell.sh",
    `echo '{"type":"agent","needs":[]}'
    while read -r line; do case $line in *observation*) echo '{"type":"action","action":${json}}';; esac; done`,
  );
  const typescript = scriptedAgent([drive(1, 1, { debug: 1 }), action]);
  const fault = ["agent_fault", 'Invalid action: "holdSec" is not a known field: did you mean "holdS"?'];
  for (const [agents, seeds] of [[[python, `exec:sh "${shell}"`], 1], [[typescript], 1], [[typescript], 8]]) {
    const { dir, results } = await run({ agents, seeds, scenes: [room()] });
    assert.deepEqual(results.map(({ outcome, message }) => [outcome, message]), results.map(() => fault));
    if (agents[0] === typescript) await assertReplays(dir);
  }
  const checksAgain = agentFile('() => () => ({ kind: "finish", reCheck() {} })');
  assert.match((await run({ agents: [checksAgain], scenes: [room()] })).results[0].message, /mean "recheck"/);
});

Deno.test("an episode that was stored when a misspelt field only drew a warning still replays", async () => {
  const agent = scriptedAgent([drive(1, 1, { debug: 1 }), drive(1, undefined, { debug: 6.4 })]);
  const { dir } = await run({ agents: [agent], scenes: [room()] });
  // Its recording is the one that 0.3.0 made of the agent below, but for the warning's words.
  write(agent, readText(agent).replaceAll("debug", "holdSec"));
  await assertReplays(dir);
});
