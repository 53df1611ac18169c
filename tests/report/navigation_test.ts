import assert from "node:assert/strict";
import { conclusions, resumeCommand } from "../../lib/report/mod.ts";
import { colourAt } from "../../lib/report/web/plan.ts";
import { run } from "../support/run.ts";

Deno.test("a shell takes the folder in a resume command as it is", { ignore: Deno.build.os === "windows" }, () => {
  for (const dir of ["runs/a", "my runs/it's", '$NAME `echo x` \\ "it\'s"!']) {
    const { stdout } = new Deno.Command("sh", { args: ["-c", `printf '%s\\n' ${resumeCommand(dir)}`] }).outputSync();
    const words = new TextDecoder().decode(stdout).trim().split("\n");
    assert.deepEqual(words.slice(-4), ["eval", "--resume", "--out", dir]);
    assert.match(words.slice(0, -4).join(" "), /^(naveval|deno task)$/);
  }
});

Deno.test("among twins, the weakest is called a twin", async () => {
  const agents = ["typesafe_policy", "typesafe_costmap"];
  const { summary } = await run({ agents, models: ["scripted"], cases: ["bed"] });
  assert.match(conclusions(summary).join(" "), /The weakest twin is typesafe_policy@scripted/);
});

Deno.test("no two of fifty arms have the same colour", () => {
  assert.equal(new Set(Array.from({ length: 50 }, (_, i) => colourAt(i))).size, 50);
});
