import assert from "node:assert/strict";
import { grade, merge } from "../../lib/evaluate/mod.ts";
import { sha256 } from "../../lib/input/mod.ts";
import { openScene } from "../../lib/importers/mod.ts";
import { RunFolder } from "../../lib/recording/mod.ts";
import { reportIndex } from "../../lib/report/page/index_data.ts";
import { NO_LABELS } from "../../lib/report/tables/names.ts";
import { sceneText } from "../../lib/scene/mod.ts";
import { readText, tempDir, tempFile } from "../support/files.ts";
import { assertReplays, resume, run } from "../support/run.ts";

const WORLD = `
world: {height: 6, width: 10}
robot:
  - {kinematics: {name: diff, noise: true}, shape: {name: circle, radius: 0.2}, state: [1, 3, 0], goal: [4, 3, 0]}
`;

Deno.test("a scene's import warnings outlast a resume, a merge and a regrade, and leave its hash alone", async () => {
  const file = tempFile("yard.yaml", WORLD);
  const { scene, warnings } = await openScene(file);
  assert.ok(warnings.length > 0);
  const shards = [];
  for (const index of [1, 2]) {
    const { dir } = await run({ agents: ["planner"], scenes: [file], seeds: 2, shard: { index, count: 2 } });
    await resume(dir);
    shards.push(dir);
  }
  const { dir } = await merge(shards, tempDir());
  Deno.removeSync(file);
  const grades = await grade(dir);
  const { manifest } = RunFolder.open(dir);
  assert.deepEqual(manifest.importWarnings, warnings.map((text) => ({ subject: "the scene yard", text })));
  assert.equal(manifest.scenes[0].sha256, sha256(sceneText(scene)));
  assert.match(readText(dir, "summary.md"), /Warning from the import of the scene yard: /);
  const [note] = reportIndex(manifest, grades, [], [], undefined, NO_LABELS).leaderboard.notes;
  assert.ok(note.startsWith(`Warning from the import of the scene yard: ${warnings[0]}`));
  await assertReplays(dir);
});
