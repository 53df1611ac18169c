import assert from "node:assert/strict";
import { join } from "node:path";
import { withCases } from "../../lib/generators/mod.ts";
import { openScene } from "../../lib/importers/mod.ts";
import { layoutOf } from "../../lib/scene/mod.ts";
import { tempDir, write } from "../support/files.ts";
import { boxAt, collision, include, model, sdf, sidesOf, worldOf } from "../support/sdf.ts";

const STATIC = "<static>true</static>";
const cubeAt = (x, heightM = 0.25) => boxAt(`${x} 0 ${heightM}`, "0.5 0.5 0.5");
const plugin = (file) => `<plugin name="p" filename="${file}"/>`;
const deletions = (...names) => `<deletions>${names.map((name) => `<name>${name}</name>`).join("")}</deletions>`;
const idsOf = ({ obstacles }) => obstacles.map(({ id }) => id);

function open(body, options) {
  const dir = tempDir();
  write(join(dir, "trolley.sdf"), sdf(model("trolley", cubeAt(3))));
  return openScene(write(join(dir, "a.world"), worldOf(body)), options);
}

Deno.test("what a state deletes is gone, whether it is a model, a nested one, a link, an include or an actor", async () => {
  const { scene, warnings } = await open(`
    ${model("crate", cubeAt(0), `<pose>0 7 0 0 0 0</pose>${model("lid", cubeAt(1)) + include("model://absent")}`)}
    ${model("rack", cubeAt(2), `${model("tray", cubeAt(4))}<link name="arm">${cubeAt(6)}</link>`)}
    ${model("tray", cubeAt(8), '<pose relative_to="crate"/>')}
    ${include("trolley.sdf") + include("model://lost") + include("model://lost", "<name>other</name>")}
    <actor name="walker"/>
    <state>${deletions(" crate ", "rack::tray", "rack::arm")}${
    deletions("trolley", "lost", "other", "walker")
  }</state>`);
  assert.deepEqual(scene.obstacles.map(({ id, center }) => [id, center]), [["rack", [2, 0]], ["tray", [8, 7]]]);
  assert.deepEqual(warnings, []);
});

Deno.test("what a state inserts is there once, at its saved pose", async () => {
  const { scene } = await open(`${model("old", cubeAt(0))}<state>
    <insertions>${model("old", cubeAt(0)) + model("new", cubeAt(0)) + model("brief", cubeAt(9))}</insertions>
    ${deletions("brief")}<model name="new"><pose>4 1 0 0 0 0</pose></model></state>`);
  assert.deepEqual(scene.obstacles.map(({ id, center }) => [id, center]), [["old", [0, 0]], ["new", [4, 1]]]);
});

Deno.test("a model that a plugin moves is named, still blocks, and is no target", async () => {
  const { scene, warnings } = await open([
    model("walls", sidesOf(14).join("")),
    model("crate", cubeAt(5), STATIC + plugin("libcustom.so")),
    model("kiosk", cubeAt(-5), plugin("libgazebo_ros_joint_state_publisher.so")),
    model("cart", cubeAt(0), plugin("libRandomVelocityPlugin.so")),
    model("gate", cubeAt(-2), STATIC + plugin("libanimated_box.so")),
    include("trolley.sdf", plugin("libcustom.so")),
  ].join(""));
  assert.deepEqual(warnings.map((text) => text.match(/moves "(\w+)" in Gazebo.*stands still/)[1]), [
    "cart",
    "gate",
    "trolley",
  ]);
  assert.equal(layoutOf(scene).solids.fits(0, 0, 0.1), false);
  assert.deepEqual(new Set(withCases(scene, 5, 0).cases.map(({ goal }) => goal.object)), new Set(["crate", "kiosk"]));
});

Deno.test("a loose model falls onto what is under it, and a held one stays up", async () => {
  const body = [
    model("upper", cubeAt(0, 4)),
    model("lower", cubeAt(0, 2)),
    model("bench", boxAt("2 0 0.5", "1 1 1"), STATIC),
    model("parcel", cubeAt(2, 3)),
    model("sign", cubeAt(4, 2), STATIC),
    model("balloon", `<gravity>0</gravity>${cubeAt(6, 2)}`),
    model("lamp", cubeAt(8, 2), '<joint name="j"><parent>world</parent><child>l</child></joint>'),
    include("trolley.sdf", `${STATIC}<pose>9 0 1.75 0 0 0</pose>`),
  ].join("");
  const bottomsM = async (text) => (await open(text)).scene.obstacles.map(({ z }) => z[0]);
  assert.deepEqual(await bottomsM(body), [0.5, 0, 0, 1, 1.75, 1.75, 1.75, 1.75]);
  assert.deepEqual((await bottomsM(`<gravity>0 0 0</gravity>${body}`)).slice(0, 2), [3.75, 1.75]);
});

Deno.test("a world that would lose an obstacle is refused unless the user allows it", async () => {
  const losses = {
    "model://cafe.*GZ_SIM_RESOURCE_PATH": include("model://cafe"),
    "bust.dae": model("bust", collision("<mesh><uri>bust.dae</uri></mesh>")),
    "heightmap": model("hill", collision("<heightmap/>")),
    "population cans": '<population name="cans"/>',
    "z = -2": include("model://ground_plane", "<pose>0 0 -2 0 0 0</pose>"),
    "frame dock": model("ghost", "", '<pose relative_to="dock"/>'),
  };
  for (const [named, loss] of Object.entries(losses)) {
    const body = model("crate", cubeAt(0)) + loss;
    await assert.rejects(open(body), RegExp(`${named}.*--allow-missing`));
    const { scene, warnings } = await open(body, { allowMissing: true });
    assert.deepEqual([idsOf(scene), warnings.length], [["crate"], 1]);
  }
});

Deno.test("capsules, cones and ellipsoids block", async () => {
  const round = "<radius>0.2</radius><length>1</length>";
  const shapes = [
    `<capsule>${round}</capsule>`,
    `<cone>${round}</cone>`,
    "<ellipsoid><radii>1 2 0.5</radii></ellipsoid>",
  ];
  const { scene } = await open(shapes.map((shape, i) => model(`m${i}`, collision(shape))).join(""));
  assert.deepEqual(scene.obstacles.map(({ radiusM, size, z }) => [radiusM ?? size, z[1]]), [[0.2, 0.7], [0.2, 0.5], [[
    2,
    4,
  ], 0.5]]);
});
