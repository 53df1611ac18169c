import assert from "node:assert/strict";
import { readLines, tempDir, tempFile } from "../support/files.ts";
import { launch, room } from "../support/run.ts";

/** Each leak stops by itself at 1 GB, in case nothing else stops it. */
const LEAKS = {
  "on the heap": "if (kept.length < 125) kept.push(new Array(1e6).fill(0.5))",
  "in typed arrays": "if (kept.length < 125) kept.push(new Uint8Array(8e6).fill(1)); await sleep(10)",
  "in typed arrays within one decision": "while (kept.length < 125) kept.push(new Uint8Array(8e6).fill(1))",
};

for (const [where, leak] of Object.entries(LEAKS)) {
  Deno.test(`an agent that exhausts memory ${where} is named, and the other arms keep their results`, async () => {
    const agent = (name, work) =>
      tempFile(
        name,
        `import { setTimeout as sleep } from "node:timers/promises";
        const kept = [];
        export default { needs: [], start: () => async ({ timeS }) => {
          ${work};
          return timeS > 8 ? { kind: "give_up" } : { kind: "drive", forwardMps: 0, turnRadps: 0 };
        } };`,
      );
    const out = tempDir();
    // So long a case goes to a watched worker first, and then to a thread for each agent.
    const scene = tempFile("room.json", room({ testCase: { timeLimitS: 600 } }));
    const agents = [agent("leak.ts", leak), agent("tidy.ts", "new Uint8Array(2e6).fill(1)"), "planner"];
    const { code, stdout, stderr } = await launch(
      ["eval", ...agents.flatMap((one) => ["--agent", one]), "--scene", scene, "--no-baselines", "--out", out],
      { env: { DENO_V8_FLAGS: "--max-old-space-size=100" } },
    );
    assert.equal(code, 3, stderr);
    assert.deepEqual(readLines(out, "results.jsonl").map(({ outcome }) => outcome), ["error", "gave_up", "arrived"]);
    assert.match(stdout + stderr, /"leak\.ts" ran out of memory: it may hold 1\d\d MB/);
  });
}
