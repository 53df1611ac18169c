import assert from "node:assert/strict";
import { join } from "node:path";
import { sceneCommand } from "../../lib/cli/scene/mod.ts";
import { readText, tempDir, write } from "../support/files.ts";

const PIXELS = `P2 8 8 255 ${"255 ".repeat(64)}`;
const FILES = {
  "ROS map": "{image: a.pgm, resolution: 1, origin: [0, 0, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.2}",
  "ir-sim world": "{world: {obstacle_map: a.pgm}, robot: {kinematics: {name: diff}, shape: {name: circle}}}",
};

for (const [format, text] of Object.entries(FILES)) {
  Deno.test(`scene commands do not write over the image of a ${format}`, async () => {
    const dir = tempDir();
    const image = write(join(dir, "a.pgm"), PIXELS);
    const file = write(join(dir, "a.yaml"), text);
    for (const command of ["import", "cases", "draw"]) {
      await assert.rejects(
        sceneCommand().parseAsync([command, file, "--out", image], { from: "user" }),
        /is the input/,
      );
    }
    assert.equal(readText(image), PIXELS);
  });
}
