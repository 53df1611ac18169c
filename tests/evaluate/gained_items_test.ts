import assert from "node:assert/strict";
import { generateHome, withSearchCases } from "../../lib/generators/mod.ts";
import { withRun } from "../../lib/grade/mod.ts";
import { sceneText, withoutRoomsAndItems } from "../../lib/scene/mod.ts";
import { readJson, tempFile } from "../support/files.ts";
import { assertRefused, cli, isComplete, resume, run } from "../support/run.ts";

const agents = ["greedy_bearing"];
const casesHashOf = ({ dir, results }) => withRun([], { manifest: readJson(dir, "run.json"), results })[0].casesHash;

Deno.test("a scene that has only gained rooms and items is the same scene for reach cases", async () => {
  const home = generateHome(100, 1);
  const file = tempFile("home.json", sceneText(withoutRoomsAndItems(home)));
  const before = await run({ scenes: [file], agents });
  Deno.writeTextFileSync(file, sceneText(home));
  const after = await run({ scenes: [file], agents });
  assert.ok(isComplete(await resume(before.dir)));
  assert.ok(isComplete(await resume(before.dir, { scenes: [home] })));
  assert.equal(casesHashOf(after), casesHashOf(before));
  assert.equal((await cli(["compare", before.dir, after.dir])).code, 0);
});

Deno.test("a scene whose items have moved is another scene for a search", async () => {
  const { scene } = withSearchCases(generateHome(100, 0), 1, 0);
  const { dir } = await run({ scenes: [scene], agents: ["planner"], limit: 1 });
  const sought = scene.cases.flatMap(({ goal }) => goal.items);
  const items = scene.items.map((item) => sought.includes(item.id) ? item : { ...item, on: "sofa_1" });
  await assertRefused(() => resume(dir, { scenes: [{ ...scene, items }], limit: 1 }), /"home_100" has changed/);
});
