import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { checkout, exec } from "../support/checkout.ts";
import { readJson, readText, ROOT, tempDir, write } from "../support/files.ts";

const AGENT = `import { defineAgent, headAlong } from "naveval";
export default defineAgent({
  needs: ["goal"],
  start: ({ robot }) => ({ goal }) => goal.rangeM < goal.arrivalM ? { kind: "finish" } : headAlong(robot, goal.bearingRad, 0.2),
});`;

Deno.test("deno install gives a naveval that works in any folder", async (test) => {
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
  await test.step("it runs a user's agent", () => runsAgent(root));
  await test.step("it runs the guide to writing a task", () => runsTaskGuide(root));
});

async function runsAgent(root) {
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
}

async function runsTaskGuide(root) {
  const cwd = tempDir();
  const guide = readText(ROOT, "docs/guides/write-a-task.md");
  let printed = "";
  for (const [, file, language, code] of guide.matchAll(/(?: as `(\S+)`:\n\n)?```(\w+)\n(.*?)```/gs)) {
    if (language === "ts") assert.ok(code.trimEnd().split("\n").length <= 30);
    if (file) write(join(cwd, file), code);
    else if (language === "text") assert.equal(printed, code);
    else {
      if (code.includes("grade")) {
        const checked = await exec(cwd, Deno.execPath(), ["check", "patrol.ts"]);
        assert.equal(checked.code, 0, checked.stderr);
        Deno.removeSync(join(cwd, "patrol.ts"));
      }
      const ran = await exec(cwd, "bash", ["-ec", code], { PATH: `${root}/bin:${Deno.env.get("PATH")}` });
      assert.equal(ran.code, 0, ran.stderr);
      printed = ran.stdout;
    }
  }
  assert.ok(!existsSync(join(cwd, "patrol.ts")));
  assert.match(printed, /firstStopS/);
  const { arms } = readJson(cwd, "runs/patrol/summary.json");
  assert.deepEqual(arms.find(({ name }) => name === "planner").outcomes, { arrived: 2 });
}

Deno.test("the npm package has naveval's version", () => {
  assert.equal(readJson(ROOT, "package.json").version, readJson(ROOT, "deno.json").version);
});
