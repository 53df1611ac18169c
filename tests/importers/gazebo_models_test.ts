import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { withCases } from "../../lib/generators/mod.ts";
import { boundsOf, boundsOfAll } from "../../lib/geometry/mod.ts";
import { openScene } from "../../lib/importers/mod.ts";
import { layoutOf } from "../../lib/scene/mod.ts";
import { taskOf } from "../../lib/task/mod.ts";
import { assertNear, tempDir } from "../support/files.ts";
import { boxAt, collision, include, model, sdf, sidesOf, worldOf } from "../support/sdf.ts";

const CUBE = boxAt("0 0 0.5", "1 1 1");

function folderWith(files) {
  const dir = tempDir();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
  return dir;
}

const open = (body, files = {}) =>
  openScene(join(folderWith({ "lab/worlds/a.world": worldOf(body), ...files }), "lab/worlds/a.world"), {
    allowMissing: true,
  });
const assertBounds = (bounds, wanted) => bounds.forEach((edgeM, i) => assertNear(edgeM, wanted[i], 2e-3));
const isFree = (scene, x, y) => layoutOf(scene).solids.fits(x, y, 0.2);

Deno.test("an include is found beside the world, in its newest version, with the include's pose and name", async () => {
  const { scene, warnings, alsoRead } = await open(
    include("model://ground_plane") + include("model://pen", "<pose>1 0 0 0 0 0</pose><name>run</name>"),
    {
      "lab/models/pen/model.config": '<model><sdf version="1.10">new.sdf</sdf><sdf version="1.6">old.sdf</sdf></model>',
      "lab/models/pen/new.sdf": sdf(model("pen", sidesOf(4).join(""), "<pose>9 9 0 0 0 0</pose>")),
    },
  );
  assert.deepEqual(scene.obstacles.map(({ kind, label }) => [kind, label]), Array(4).fill(["wall", "run"]));
  assertBounds(boundsOfAll(scene.obstacles), [-1.05, -2.05, 3.05, 2.05]);
  assert.deepEqual([warnings, alsoRead.length], [[], 2]);
});

Deno.test("an include is found on Gazebo's path, a web address is left out, and a cycle is refused", async () => {
  Deno.env.set("IGN_GAZEBO_RESOURCE_PATH", folderWith({ "far_crate/model.sdf": sdf(model("crate", CUBE)) }));
  try {
    const { scene, warnings } = await open(include("model://far_crate") + include("https://127.0.0.1/far_crate"));
    assert.deepEqual([scene.obstacles.length, warnings], [1, ["Left out the include https://127.0.0.1/far_crate"]]);
  } finally {
    Deno.env.delete("IGN_GAZEBO_RESOURCE_PATH");
  }
  await assert.rejects(open(include("model://far_crate")), /model:\/\/far_crate.*GZ_SIM_RESOURCE_PATH/);
  const files = {
    "lab/models/a/model.sdf": sdf(model("a", CUBE, include("model://b"))),
    "lab/models/b/model.sdf": sdf(model("b", CUBE, include("model://a"))),
  };
  await assert.rejects(open(include("model://a"), files), /must not form a cycle.*model:\/\/a/);
});

Deno.test("a placement frame takes the pose, and a frame may lie in a nested model", async () => {
  const corner = '<frame name="corner"><pose>0.5 0.5 0 0 0 1.5707963</pose></frame>';
  const { scene } = await open(
    model("a", CUBE, `${corner}<pose>5 0 0 0 0 0</pose>`).replace('"a"', '"a" placement_frame="corner"') +
      model("b", CUBE, '<pose relative_to="a::corner">0 3 0 0 0 0</pose>') +
      include("model://c", "<placement_frame>corner</placement_frame><pose>0 9 0 0 0 1.5707963</pose>"),
    { "lab/models/c/model.sdf": sdf(model("c", CUBE, corner)) },
  );
  assert.deepEqual(scene.obstacles.map(({ center }) => center), [[4.5, 0.5], [5, 3], [-0.5, 8.5]]);
  await assert.rejects(open(model("a", CUBE, '<pose relative_to="a"/>')), /cycle/);
});

Deno.test("a saved scale resizes shapes, and entities in names are decoded", async () => {
  const drum = collision("<cylinder><radius>0.5</radius><length>1</length></cylinder>");
  const { scene: { obstacles: [box, circle] } } = await open(`
    ${model("caf&#233; &amp; bar", CUBE)}${model("drum", drum)}
    <state><model name="café &#38; bar"><scale>4 0.5 1</scale></model>
      <model name="drum"><scale>2 2 3</scale></model></state>`);
  assert.deepEqual([box.label, box.size], ["café bar", [4, 0.5]]);
  assert.deepEqual([circle.radiusM, circle.z], [1, [-1.5, 1.5]]);
});

Deno.test("an upright plane is a wall across the scene, and a sloping one is named", async () => {
  const plane = (normal, pose) => collision(`<plane><normal>${normal}</normal><size>4 4</size></plane>`, pose);
  const { scene, warnings } = await open(
    model("east", plane("-1 0 0", "2 0 0 0 0 0")) + model("north", plane("0 0 1", "0 2 0 1.5707963 0 0")) +
      model("ground", plane("0 0 1")) + model("ramp", plane("1 0 1")),
  );
  assert.deepEqual(scene.obstacles.map(boundsOf), [[2, -3, 2, 3], [-3, 2, 3, 2]]);
  assert.deepEqual(warnings, ["Left out the sloping plane of ramp/l"]);
});

Deno.test("the boards of a rack are one target, which is reached from any side", async () => {
  const boards = boxAt("0 0.2 0.6", "1.6 0.02 1.2") + boxAt("-0.8 0 0.6", "0.02 0.4 1.2") +
    boxAt("0.8 0 0.6", "0.02 0.4 1.2") + boxAt("0 0 0.5", "1.58 0.4 0.02");
  const { scene } = await open(model("walls", sidesOf(10).join("")) + model("rack", boards));
  const objects = scene.obstacles.filter(({ kind }) => kind === "object");
  assert.deepEqual(objects.map(boundsOf), [[-0.81, -0.2, 0.81, 0.21]]);
  const [testCase] = withCases(scene, 1, 0).cases;
  assert.ok([[1.2, 0.5], [-1.7, 0], [0, -1.1]].every((end) => taskOf(scene, testCase).legs[0].contains(...end)));
});

Deno.test("the floor under a high table and in the bend of a sofa stays free", async () => {
  const legs = ["-1 -1", "-1 1", "1 -1", "1 1"].map((at) => boxAt(`${at} 0.5`, "0.1 0.1 1")).join("");
  const table = model("table", legs + boxAt("0 0 1.05", "2.1 2.1 0.1"));
  const sofa = model("sofa", boxAt("5 0 0.3", "0.8 3 0.6") + boxAt("6.2 1.1 0.3", "1.6 0.8 0.6"));
  const { scene } = await open(table + sofa);
  assert.deepEqual([[0, 0], [1, 1], [6.2, -0.5], [5, 0]].map((at) => isFree(scene, ...at)), [true, false, true, false]);
  assert.deepEqual(new Set(withCases(scene, 4, 0).cases.map(({ goal }) => goal.object)), new Set(["table", "sofa"]));
});

/** The triangles of a box, facing outward. */
function boxTriangles(min, max) {
  const corner = (i) => [0, 1, 2].map((axis) => (i >> axis & 1 ? max : min)[axis]);
  const faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
  return faces.flatMap(([a, b, c, d]) => [[a, b, c], [a, c, d]]).map((face) => face.map(corner));
}

const stl = (triangles) =>
  `solid s\n${
    triangles.map((face) =>
      `facet normal 0 0 0\nouter loop\n${face.map((at) => `vertex ${at.join(" ")}\n`).join("")}endloop\nendfacet\n`
    ).join("")
  }endsolid s\n`;
const obj = (triangles) =>
  triangles.map((face) => `${face.map((at) => `v ${at.join(" ")}\n`).join("")}f -3 -2 -1\n`).join("");
const colladaInCm = (triangles) =>
  `<COLLADA version="1.4.1"><asset><unit meter="0.01"/><up_axis>Y_UP</up_axis></asset>
  <library_geometries><geometry id="g"><mesh>
    <source id="p"><float_array>${triangles.flat(2).map((m) => 100 * m).join(" ")}</float_array>
      <technique_common><accessor stride="3"/></technique_common></source>
    <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
    <triangles count="${triangles.length}"><input semantic="VERTEX" source="#v" offset="0"/>
      <p>${[...triangles.flat().keys()].join(" ")}</p></triangles>
  </mesh></geometry></library_geometries>
  <library_visual_scenes><visual_scene id="s"><node id="n"><instance_geometry url="#g"/></node></visual_scene>
  </library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>`;
const mesh = (uri, more = "") => collision(`<mesh><uri>${uri}</uri>${more}</mesh>`);

Deno.test("a solid mesh gives the same filled outline in each format", async () => {
  for (const [name, write] of [["m.STL", stl], ["m.obj", obj], ["m.dae", colladaInCm]]) {
    const files = { [`lab/worlds/${name}`]: write(boxTriangles([0, 0, 0], [2, 3, 2])) };
    const { scene } = await open(model("block", mesh(name, "<scale>-2 1 1</scale>")), files);
    assertBounds(boundsOfAll(scene.obstacles), [-4, 0, 0, 3]);
    assert.deepEqual([scene.obstacles[0].kind, isFree(scene, -2, 1.5)], ["object", false]);
  }
});

Deno.test("a mesh of a building keeps its floor and doorway free, and a damaged mesh is named", async () => {
  const room = [[[0, 0, 0], [0.1, 6, 2]], [[6, 0, 0], [6.1, 6, 2]], [[0, 6, 0], [6.1, 6.1, 2]], [[0, 0, 2], [
    6,
    6,
    2.1,
  ]]];
  for (const frontM of [6, 4]) {
    const triangles = [...room, [[0, 0, 0], [frontM, 0.1, 2]]].flatMap((box) => boxTriangles(...box));
    const { scene, warnings } = await open(model("hall", mesh("hall.stl")) + model("bust", mesh("bust.dae")), {
      "lab/worlds/hall.stl": stl(triangles),
      "lab/worlds/bust.dae": "version 1",
    });
    assert.deepEqual([[3, 3], [2, 0], [5, 0]].map((at) => isFree(scene, ...at)), [true, false, frontM === 4]);
    assert.match(warnings.join(), /^Left out the mesh bust.dae, which cannot be read/);
  }
});

Deno.test("a mesh of one thick wall round a yard is a wall, and the yard is free", async () => {
  const inward = boxTriangles([1, 1, 0], [7, 7, 2]).map((face) => face.toReversed());
  const files = { "lab/worlds/yard.obj": obj([...boxTriangles([0, 0, 0], [8, 8, 2]), ...inward]) };
  const { scene } = await open(model("yard", mesh("yard.obj")), files);
  assert.deepEqual(scene.obstacles.map(({ kind }) => kind), ["wall"]);
  assert.deepEqual([[4, 4], [0.5, 4]].map((at) => isFree(scene, ...at)), [true, false]);
});

Deno.test("a turn may be in degrees by any true flag, or a quaternion of any length, even one that tips a shape over", async () => {
  const poses = [
    'degrees="1">0 0 0 0 90 90',
    'degrees="True">0 0 0 0 90 90',
    'rotation_format="quat_xyzw">0 0 0 -0.5 0.5 0.5 0.5',
    'rotation_format="quat_xyzw">0 0 0 -1 1 1 1',
  ];
  for (const pose of poses) {
    const { scene } = await open(model("post", boxAt("0 0 1", "1 0.2 2"), `<pose ${pose}</pose>`));
    assertBounds(boundsOfAll(scene.obstacles), [-0.1, 0, 0.1, 2]);
  }
});

Deno.test("a ground that is not at the robot's height is named", async () => {
  const { warnings } = await open(model("pit", collision("<plane/>", "0 0 -2 0 0 0")) + model("crate", CUBE));
  assert.deepEqual(warnings, ["Left out the ground of pit/l, at z = -2: the robot drives at z = 0"]);
});
