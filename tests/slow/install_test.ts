import assert from "node:assert/strict";
import { join } from "node:path";
import { checkout, exec } from "../support/checkout.ts";
import { tempDir, write } from "../support/files.ts";

const AGENT = `import { defineAgent, headAlong } from "naveval";
export default defineAgent({
  needs: ["goal"],
  start: ({ robot }) => ({ goal }) => goal.rangeM < goal.arrivalM ? { kind: "finish" } : headAlong(robot, goal.bearingRad, 0.2),
});`;

Deno.test("deno install gives a naveval that works in any folder", async () => {
  const { dir } = await checkout();
  const root = tempDir();
  await exec(dir, Deno.execPath(), [
    "install",
    "-g",
    "--root",
    root,
    "-RWEN",
    "--allow-run",
    "-n",
    "naveval",
    "-c",
    "deno.json",
    "lib/cli/main.ts",
  ]);
  const cwd = tempDir();
  write(join(cwd, "mine.ts"), AGENT);
  const { stdout, stderr } = await exec(cwd, join(root, "bin/naveval"), [
    "eval",
    "--agent",
    "mine.ts",
    "--case",
    "couch",
    "--json",
  ]);
  assert.deepEqual(JSON.parse(stdout || stderr).arms[0].outcomes, { arrived: 1 });
});
