import assert from "node:assert/strict";
import { join } from "node:path";
import { barnScore } from "../../lib/grade/metrics/scores.ts";
import { boundsOf } from "../../lib/geometry/mod.ts";
import { childrenOf, parseXml, textOf } from "../../lib/importers/gazebo/xml.ts";
import { openScene } from "../../lib/importers/mod.ts";
import { exec } from "../support/checkout.ts";
import { assertNear, DATA, dataTest, readText, tempDir, tempFile } from "../support/files.ts";
import { run } from "../support/run.ts";

const box = "<geometry><box><size>2 1 1</size></box></geometry>";
const world = (body) =>
  tempFile("lab.world", `\uFEFF<?xml version="1.0"?>\r\n<sdf version="1.6"><world name="w">${body}</world></sdf>`);

/** The worlds with these numbers, or else all of them. */
async function barnFolder(...numbers) {
  const dir = tempDir();
  const files = numbers.flatMap((number) => [`BARN/world_${number}.world`, `BARN/path_files/path_${number}.npy`]);
  await exec(dir, "tar", ["-xzf", join(DATA, "barn/worlds.tar.gz"), ...files]);
  return join(dir, "BARN");
}

Deno.test("poses are composed through models and links, a saved state overrides them, and what is left out is named", async () => {
  const { scene, warnings } = await openScene(
    world(`
    <model name="shelf"><pose>1 2 0.5 0 0 1.5707963</pose><link name="l"><pose>1 0 0 0 0 0</pose>
      <collision name="c"><pose>0 1 0 0 0 0</pose>${box}</collision></link></model>
    <model name="bin"><pose>9 9 0 0 0 0</pose><link name="l"><collision name="c">
      <geometry><cylinder><radius>0.3</radius><length>1</length></cylinder></geometry></collision></link></model>
    <model name="statue"><link name="l"><collision name="c"><geometry><mesh><uri>statue.dae</uri></mesh></geometry></collision></link></model>
    <include><uri>model://cafe</uri></include>
    <state world_name="w"><model name="bin"><pose>4 5 0.5 0 0 0</pose></model>
      </state><actor name="walker"/>`),
    { allowMissing: true },
  );
  const [shelf, bin] = scene.obstacles;
  boundsOf(shelf).forEach((edgeM, i) => assertNear(edgeM, [-0.5, 2, 0.5, 4][i], 1e-3));
  assert.deepEqual([bin.center, bin.radiusM], [[4, 5], 0.3]);
  assert.deepEqual(warnings.toSorted(), [
    "Left out the actor walker",
    "Left out the include model://cafe",
    "Left out the mesh statue.dae",
  ]);
});

Deno.test("a pose may be relative to the world, its model, a sibling or a frame", async () => {
  const link = (name, pose, inner = "") =>
    `<link name="${name}">${pose}<collision name="c">${inner}${box}</collision></link>`;
  const pose = (frame, x, y) => `<pose relative_to="${frame}">${x} ${y} 0 0 0 0</pose>`;
  const { scene } = await openScene(world(`
    <frame name="dock"><pose>10 0 0.5 0 0 0</pose></frame>
    <model name="m">${pose("dock", 0, 20)}
      ${link("a", "<pose>3 0 0 0 0 0</pose>", pose("__model__", 0, 3))}
      ${link("b", pose("a", 3, 0))}
      ${link("c", '<pose relative_to="b"/>', "<pose>0 3 0 0 0 0</pose>")}
      ${link("d", pose("world", 1, 1))}</model>`));
  assert.deepEqual(scene.obstacles.map(({ center }) => center), [[10, 23], [16, 20], [16, 23], [1, 1]]);
});

Deno.test("a world may hold what Gazebo allows and XML does not", () => {
  const text = `<!-- a -- b -->\n<?xml version="1.0"?><sdf><visual/><gz:x gz:y="1"/><visual a="1"><a/></visual>
    <name>caf&#233; & <![CDATA[<!-- bar]]></name></sdf>`;
  const [sdf] = childrenOf(parseXml(text, "lab.world"), "sdf");
  assert.deepEqual([textOf(sdf, "name"), childrenOf(sdf, "gz:x").length], ["café & <!-- bar", 1]);
  assert.throws(() => parseXml("<sdf><!--\n-->\n<1a/></sdf>", "lab.world"), /must be XML.*1a.*line 3/);
  assert.throws(() => parseXml("<a>".repeat(200) + "</a>".repeat(200), "lab.world"), /nested over 100 deep/);
});

Deno.test("a bad world is refused with its file and field", async () => {
  await assert.rejects(openScene(world("<model>")), /lab\.world.* must be XML/);
  await assert.rejects(openScene(world('<model name="m"><pose>1 2</pose></model>')), /<pose> of "m" must be 6 numbers/);
});

dataTest("BARN's own log scores 0.1586", async () => {
  const dir = await barnFolder();
  const runs = readText(DATA, "barn/dwa_out.txt").trim().split("\n").map((line) => line.split(" ").map(Number));
  const means = [];
  for (const [number, own] of Map.groupBy(runs, ([number]) => number)) {
    const { barnReferenceM } = (await openScene(join(dir, `world_${number}.world`))).scene.cases[0];
    means.push(
      own.reduce((sum, [, success, , , timeS]) => sum + barnScore(success, timeS, barnReferenceM), 0) / own.length,
    );
  }
  assertNear(means.reduce((sum, one) => sum + one) / means.length, 0.1586, 5e-5);
});

dataTest("a folder of BARN worlds runs with their tags and scores", async () => {
  const { results } = await run({
    agents: ["dwa"],
    scenes: [await barnFolder(0, 3, 6, 12, 15, 27)],
    robots: ["jackal"],
    tags: ["tuning"],
    limit: 2,
  });
  assert.deepEqual(results.map(({ scene, outcome }) => [scene, outcome]), [["world_3", "arrived"], [
    "world_15",
    "arrived",
  ]]);
  assert.ok(results.every(({ barnScore }) => barnScore > 0.125 && barnScore <= 0.5));
});
