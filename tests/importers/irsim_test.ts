import assert from "node:assert/strict";
import { join } from "node:path";
import { importIrsim } from "../../lib/importers/irsim/mod.ts";
import { parseYaml } from "../../lib/importers/yaml.ts";
import { Lidar, wrapRad } from "../../lib/geometry/mod.ts";
import { layoutOf } from "../../lib/scene/mod.ts";
import { Simulator } from "../../lib/world/mod.ts";
import { assertNear, DATA, dataTest, readJson, readText, tempFile } from "../support/files.ts";

const ROBOT = "robot: {kinematics: {name: diff}, shape: {name: circle}}\n";
const load = async (text, path = "a.yaml", options = {}) => await importIrsim(parseYaml(text, path), path, options);
const sample = (name) => load(readText(DATA, "irsim", `${name}.yaml`), join(DATA, "irsim", `${name}.yaml`));

/** A refusal, or the counts of obstacles and movers followed by the warnings. */
const WORLDS = {
  cbf_world: [1, 0],
  cbf_world_dynamic_diff: [0, 17],
  dynamic_obstacle: [1, 1],
  empty_world: /no robot/,
  fmcw_lidar_world: [0, 4, /"static"/, /fmcw/, /each other/],
  fog_grid_map: [1, 0],
  fov_world: [0, 10, /wander/, /RVO/, /each other/],
  grid_map: /Ackermann/,
  lidar_world: [2, 0],
  multi_objects_world: [10, 5, /several robots \(6\)/, /each other/],
  noise_world: [1, 0, /motion noise/, /wander/],
  obstacle_world: [3, 0],
  path_planning: /perlin/,
  random_obstacle: /Ackermann/,
  robot_omni_world: [0, 0],
  robot_polygon_world: [0, 0],
  robot_world: [0, 0, /3 waypoints/],
  test_all_objects: [2, 10, /several robots \(3\)/, /noise/, /RVO/, /disc/, /Ackermann/, /each other/],
};

for (const [name, expected] of Object.entries(WORLDS)) {
  dataTest(`importIrsim() reads or refuses the sample ${name}`, async () => {
    if (expected instanceof RegExp) return await assert.rejects(sample(`worlds/${name}`), expected);
    const { scene, warnings } = await sample(`worlds/${name}`);
    const [obstacles, movers, ...said] = expected;
    assert.deepEqual([scene.obstacles.length, scene.movers.length, warnings.length], [obstacles, movers, said.length]);
    said.forEach((pattern, i) => assert.match(warnings[i], pattern));
  });
}

for (const name of ["circles_arrive", "rectangles_limits", "concave_linestring", "moving_dash"]) {
  dataTest(`Simulator reproduces ir-sim's run ${name}`, async () => {
    const { scene, scene: { cases: [testCase] } } = await sample(`traces/${name}`);
    const trace = readJson(DATA, "irsim/traces", `${name}.json`);
    const world = new Simulator(scene, testCase, 0);
    const lidar = new Lidar(scene.robot.lidar, layoutOf(scene).solids);
    const isOmni = scene.robot.drive === "holonomic";
    const errorsM = [];
    const hasCircles = scene.movers.length > 0 || scene.obstacles.some(({ shape }) => shape === "circle");
    let collision = null;
    let arrival = null;
    for (let step = 0; step <= trace.commands.length; step++) {
      if (step > 0) {
        const [forwardMps, second] = trace.commands[step - 1];
        world.step({ forwardMps, leftMps: isOmni ? second : 0, turnRadps: isOmni ? 0 : second });
        const { pose, velocity, movers, contact } = world.state;
        const [x, y, yawRad] = trace.poses[step - 1];
        assertNear(velocity.forwardMps, trace.applied_velocities[step - 1][0]);
        assertNear(isOmni ? velocity.leftMps : velocity.turnRadps, trace.applied_velocities[step - 1][1]);
        if (contact) {
          collision = step;
          break;
        }
        assertNear(Math.hypot(pose.x - x, pose.y - y, wrapRad(pose.yawRad - yawRad)), 0);
        trace.moving_obstacles.forEach(({ poses }, i) =>
          assertNear(Math.hypot(movers[i].x - poses[step - 1][0], movers[i].y - poses[step - 1][1]), 0)
        );
        if (Math.hypot(pose.x - testCase.goal.point[0], pose.y - testCase.goal.point[1]) < testCase.arrivalM) {
          arrival ??= step;
        }
      }
      const { rangesM, anglesRad } = lidar.scan(world.state.pose, world.state.movers);
      trace.beam_angles.forEach((angleRad, i) => assertNear(anglesRad[i], angleRad));
      trace.scans.find((scan) => scan.step === step)?.ranges.forEach((m, i) => errorsM.push(Math.abs(rangesM[i] - m)));
    }
    assert.deepEqual([collision, arrival], [trace.first_collision_step, trace.first_arrival_step]);
    assert.ok(errorsM.length >= 8 * scene.robot.lidar.beams);
    assertNear(Math.max(...errorsM), 0, hasCircles ? 0.02 : 1e-9);
    assert.ok(errorsM.filter((m) => m > 0.005).length <= 0.01 * errorsM.length);
  });
}

Deno.test("importIrsim() takes ir-sim's defaults and deals out lists", async () => {
  const { scene } = await load(`${ROBOT}obstacle:
  - {shape: {name: linestring, vertices: [[0, 0], [1, 0]]}}
  - {number: 3, state: [[4, 4], [6, 6]]}
  - {shape: {name: compound, parts: [{name: rectangle, wheelbase: 2, pose: [1, 0, 0]}]}, state: [5, 0]}
  - {shape: {name: polygon, vertices: [[0, 0], [2, 2], [2, 0], [0, 2]]}}
  - {kinematics: {name: omni}, behavior: {name: dash, loop: True}, goal: [[3, 3], [4, 4]], vel_max: [2, 3]}`);
  const [line, ...rest] = scene.obstacles;
  const [{ start, goal, arrivalM, arrival, contact }] = scene.cases;
  assert.deepEqual([start, goal.point, arrivalM, arrival, contact], [[1, 1, 0], [1, 9], 0.1, "entered", "end"]);
  assert.deepEqual([scene.openBounds, line.kind, line.points], [true, "wall", [[1, 1], [2, 1]]]);
  assert.deepEqual(rest.map(({ center }) => center), [[4, 4], [6, 6], [6, 6], [7, 0], [2, 2]]);
  const [{ goals, radiusM, limits }] = scene.movers;
  assert.deepEqual([goals, radiusM, limits.leftMps, limits.turnRadps], [[[3, 3]], 1, [-1, 3], [0, 0]]);
});

Deno.test("importIrsim() places at random by the seed alone", async () => {
  const text =
    `${ROBOT}obstacle: {number: 9, distribution: {name: random}, shape: {name: polygon, random_shape: true}}`;
  const [a, again, b] = await Promise.all([1, 1, 2].map((seed) => load(text, "a.yaml", { seed })));
  assert.deepEqual(a.scene, again.scene);
  assert.notDeepEqual(a.scene.obstacles, b.scene.obstacles);
});

Deno.test("importIrsim() thins a map from its lower left corner", async () => {
  const image = tempFile("a map.pgm", "P2\n3 4\n255\n0 0 0\n255 0 127\n0 0 0\n0 0 128\n");
  const text = `${ROBOT}world: {width: 6, obstacle_map: a map.pgm, mdownsample: 2}`;
  const [{ rows, cellSize }] = (await load(text, join(image, "../a.yaml"))).scene.obstacles;
  assert.deepEqual([rows, cellSize], [[".#", "#."], [3, 5]]);
});

Deno.test("importIrsim() names what is wrong or ignored", async () => {
  await assert.rejects(load(`${ROBOT}obstacles: []`), /did you mean "obstacle"/);
  await assert.rejects(load(`${ROBOT}obstacle: {shape: {radius: big}}`), /obstacle\[0\] of "a.yaml" as "shape.radius"/);
  await assert.rejects(load(`${ROBOT}obstacle: [{number: 9000}, {number: 9000}]`), /at most 10000 obstacles/);
  await assert.rejects(load("robot: {kinematics: {name: diff}, gaol: [1]}"), /"gaol" of robot.*did you mean "goal"/);
  await assert.rejects(load(`${ROBOT}obstacle: {shape: {raduis: 2}}`), /did you mean "radius"/);
  const { warnings } = await load("robot: {kinematics: {name: diff}, colour: red, my_own_note: 1}");
  assert.match(warnings.join("\n"), /"colour" is ignored.*\n.*"my_own_note" is ignored/);
});

Deno.test("importIrsim() keeps a lidar's full circle and its noise, and refuses degrees", async () => {
  const withLidar = (fields) => load(`robot: {kinematics: {name: diff}, sensors: [{${fields}}]}`);
  const { scene: { robot } } = await withLidar("angle_range: 6.2832, noise: true, std: 0.05");
  assert.equal(robot.lidar.fieldRad, 2 * Math.PI);
  assert.deepEqual([robot.noise.rangeM, robot.noise.slipShare, robot.noise.dropoutRate], [0.05, 0, 0]);
  assert.equal((await withLidar("std: 0.05")).scene.robot.noise, undefined);
  await assert.rejects(withLidar("angle_range: 270"), /2 pi radians: got 270/);
});

Deno.test("importIrsim() gives convex random outlines no spikes, as linestrings are by default", async () => {
  const isRound = async (fields) => {
    const shape = `{${fields}, random_shape: true, avg_radius_range: [2, 2]}`;
    const { scene, warnings } = await load(`${ROBOT}obstacle: {number: 9, state: [0, 0, 0], shape: ${shape}}`);
    assert.deepEqual(warnings, []);
    return scene.obstacles.flatMap(({ points }) => points).every((at) => Math.abs(Math.hypot(...at) - 2) < 1e-3);
  };
  assert.equal(await isRound("name: polygon, is_convex: true"), true);
  assert.equal(await isRound("name: linestring"), true);
  assert.equal(await isRound("name: linestring, is_convex: false"), false);
});

Deno.test("importIrsim() shifts a circle by half its wheelbase, and makes a bare polygon a square", async () => {
  const { scene: { obstacles: [circle, square] }, warnings } = await load(
    `${ROBOT}obstacle: {number: 2, state: [5, 5, 0], shape: [{name: circle, wheelbase: 2}, {name: polygon}]}`,
  );
  assert.deepEqual([circle.center, square.center, square.size], [[6, 5], [5, 5], [2, 2]]);
  assert.match(warnings[0], /2 m square/);
});

Deno.test("importIrsim() quotes the bad value in a lone entry, sensor or goal", async () => {
  await assert.rejects(load(`${ROBOT}obstacle: {number: 10001}`), /at most 10000: got 10001/);
  await assert.rejects(load("robot: {sensors: {range_max: -2}}"), /range_max.*got -2/);
  await assert.rejects(load("robot: {goal: [1, far]}"), /goal.*got "far"/);
});
