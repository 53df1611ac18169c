import { NodeIO } from "@gltf-transform/core";
import { decode } from "fast-png";
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Triangle, Vector3 } from "three";
import { drawCommand } from "../../lib/cli/scene/draw.ts";
import { assertNear, tempDir, tempFile } from "../support/files.ts";
import { assertRefused, room } from "../support/run.ts";

const slab = { id: "slab", shape: "box", center: [4, 2], size: [1, 0.5], z: [0, 1.2], color: "red" };
const sofa = { id: "sofa_1", label: "sofa", shape: "box", center: [8, 5], size: [2, 0.9] };
const movers = [{ id: "walker", startWithin: [5, 3.5, 6, 4.5] }];
const file = tempFile("room.json", room({ obstacles: [slab, sofa], movers }));

async function draw(name, ...flags) {
  const out = join(tempDir(), name);
  await drawCommand().exitOverride().parseAsync([file, "--out", out, ...flags], { from: "user" }).catch((error) => {
    assert.ok(!existsSync(out));
    throw error;
  });
  return Deno.readFileSync(out);
}

Deno.test("scene draw --from shows what is ahead of the pose, at the size asked for", async () => {
  const isRedAhead = async (from) => {
    const { width, height, data } = decode(await draw("view.PNG", "--from", from, "--camera", "33x21"));
    assert.deepEqual([width, height], [33, 21]);
    const [red, green] = data.subarray(3 * (10 * 33 + 16));
    return red > 2 * green;
  };
  assert.deepEqual([await isRedAhead("4,5,-1.57"), await isRedAhead("4,5,1.57")], [true, false]);
});

Deno.test("scene draw writes glTF that is Y-up, faces outward, and has a named and coloured node for each obstacle", async () => {
  const document = await new NodeIO().readBinary(await draw("room.glb"));
  const nodes = new Map(document.getRoot().getDefaultScene().listChildren().map((node) => [node.getName(), node]));
  assert.deepEqual([...nodes.keys()], ["(floor)", "(ceiling)", "slab", "sofa_1", "(bounds)"]);
  assert.deepEqual(nodes.get("sofa_1").getExtras(), { kind: "object", label: "sofa" });
  const [primitive] = nodes.get("slab").getMesh().listPrimitives();
  const positions = primitive.getAttribute("POSITION");
  const box = [...positions.getMin([]), ...positions.getMax([])];
  [3.5, 0, -2.25, 4.5, 1.2, -1.75].forEach((wanted, i) => assertNear(box[i], wanted, 0.002));
  const [red, green, blue] = primitive.getMaterial().getBaseColorFactor();
  assert.ok(red > 5 * Math.max(green, blue));
  for (let i = 0; i < positions.getCount(); i += 3) {
    const triangle = new Triangle(...[0, 1, 2].map((corner) => new Vector3(...positions.getElement(i + corner, []))));
    assert.ok(triangle.getNormal(new Vector3()).dot(triangle.a.clone().sub(new Vector3(4, 0.6, -2))) >= 0);
  }
});

Deno.test("scene draw refuses a bad pose or size, and flags that do not fit the file", async () => {
  const refusals = [
    [["a.png", "--from", "11,3,0"], /--from must lie in the scene, with x from 0 to 10 .*got 11,3/],
    [["a.png", "--from", "1,3,0", "--camera", "4097x10"], /width.*4096/],
    [["a.png"], /needs --from/],
    [["a.svg", "--from", "1,3,0"], /--from as --out must name a .png file/],
    [["a.glb", "--case", "go"], /--case as --out must name a .svg file/],
    [["a.gltf"], /\.glb file/],
  ];
  for (const [args, message] of refusals) await assertRefused(draw(...args), message);
});
