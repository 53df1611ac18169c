import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "yaml";
import { toBody } from "../../lib/geometry/mod.ts";
import { importRosMap } from "../../lib/importers/ros_map.ts";
import { layoutOf } from "../../lib/scene/mod.ts";
import { DATA, dataTest, readText, tempFile } from "../support/files.ts";

function sample(name, options) {
  const path = join(DATA, `rosmap/nav2/${name}.yaml`);
  return importRosMap(parse(readText(path)), path, options);
}

function small(changes, pixels = "P2 4 1 255 0 50 205 255", options = {}) {
  const map = { resolution: 1, origin: [0, 0, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.196 };
  return importRosMap({ image: tempFile("a map.pgm", pixels), ...map, ...changes }, "map.yaml", options);
}

dataTest("importRosMap() counts the cells of Nav2's maps", async () => {
  const expected = {
    depot: "604 x 307 cells of 0.05 m: 5947 occupied, 170587 free and 8894 unknown",
    depot_keepout: "604 x 307 cells of 0.05 m: 31213 occupied, 149422 free and 4793 unknown",
    warehouse: "1006 x 1674 cells of 0.03 m: 30951 occupied, 1422292 free and 230801 unknown",
    tb3_sandbox: "384 x 384 cells of 0.05 m: 870 occupied, 7903 free and 138683 unknown",
    testmap: "10 x 10 cells of 0.1 m: 29 occupied, 71 free and 0 unknown",
  };
  for (const [name, counts] of Object.entries(expected)) assert.match((await sample(name)).notes[0], RegExp(counts));
  assert.match((await sample("depot", { greyIsFloor: true })).notes[0], /179481 free and 0 unknown/);
  assert.match((await sample("depot_speed")).warnings[0], /"scale".*mask/);
  assert.deepEqual((await sample("testmap")).scene.obstacles[0].rows.toReversed(), [
    "..........",
    ...Array(2).fill("####..###."),
    ...Array(2).fill("#........."),
    ...Array(4).fill("#.....##.."),
    "#.........",
  ]);
});

Deno.test("importRosMap() follows thresholds, negate and modes", async () => {
  const row = async (changes, pixels) => (await small(changes, pixels)).scene.obstacles[0].rows[0];
  assert.equal(await row({}), "###.");
  assert.equal(await row({ free_thresh: "0.25", negate: false }, "P2 4 1 255 0 50 195 255"), "##..");
  for (const negate of [1, true, "True"]) assert.equal(await row({ negate }), ".###");
  assert.equal(await row({ mode: "Raw" }), ".###");
  await assert.rejects(small({ negate: 2 }), /"negate" must be/);
  await assert.rejects(small({ free_thresh: 0.9 }), /"free_thresh" must be at most/);
});

Deno.test("importRosMap() takes even one cell of the savers' grey as unknown, unless it is asked for floor", async () => {
  const floor = Array(2000).fill(254);
  const row = async (changes, shades, options) => {
    const { scene } = await small(
      { resolution: 0.1, free_thresh: 0.25, ...changes },
      `P2 2003 1 255 ${shades.join(" ")}`,
      options,
    );
    return scene.obstacles[0].rows[0].slice(0, 4);
  };
  const shades = [0, 205, 230, ...floor];
  assert.equal(await row({}, shades), "##..");
  assert.equal(await row({ mode: "scale" }, shades), "##..");
  assert.equal(await row({ negate: 1 }, shades.map((shade) => 255 - shade)), "##..");
  assert.equal(await row({}, shades, { greyIsFloor: true }), "#...");
  assert.equal(await row({ free_thresh: 0.196 }, shades, { greyIsFloor: true }), "#...");
  assert.equal(await row({}, Array(2003).fill(220)), "....");
});

Deno.test("importRosMap() leaves no floor outside a turned map", async () => {
  for (const yawRad of [0.3, 1, Math.PI / 2, 2.5, -2, -0.7]) {
    const { scene } = await small({ origin: [2, 3, yawRad] }, "P2 3 2 1 1 1 1 1 1 1");
    const [minX, minY, maxX, maxY] = scene.bounds;
    for (let x = minX + 0.07; x < maxX; x += 0.23) {
      for (let y = minY + 0.07; y < maxY; y += 0.23) {
        const [alongM, upM] = toBody({ x: 2, y: 3, yawRad }, [x, y]);
        const depthM = Math.min(alongM, 3 - alongM, upM, 2 - upM);
        if (Math.abs(depthM) > 1e-3) assert.equal(layoutOf(scene).solids.ownerAt(x, y) < 0, depthM > 0);
      }
    }
  }
});
