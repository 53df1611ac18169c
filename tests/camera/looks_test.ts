import assert from "node:assert/strict";
import { kindOf } from "../../lib/camera/labels.ts";
import { KINDS } from "../../lib/camera/furniture/mod.ts";
import { looksOf } from "../../lib/camera/looks.ts";
import { appearancesOf, buildStage, Camera, DEFAULT_CAMERA, STYLES, visibleColorsOf } from "../../lib/camera/mod.ts";
import { solidsOf } from "../../lib/camera/stage.ts";
import { furnishedHome } from "../../lib/generators/homes/mod.ts";
import { layoutOf, parseScene } from "../../lib/scene/mod.ts";

const camera = new Camera({ ...DEFAULT_CAMERA, width: 96, height: 96 });

function piece(label, fields = {}) {
  const [widthM, depthM, heightM] = KINDS[label].sizeM;
  const box = { shape: "box", center: [0, 0], size: [depthM, widthM], z: [0, heightM] };
  return { id: label, kind: "object", label, ...box, ...fields };
}

/** The colours of the first obstacle's pixels, from 2.5 m away on a bearing. */
function pixelsOf(obstacles, bearingRad = 0) {
  const stage = buildStage({ id: "yard", bounds: [-9, -9, 9, 9], openBounds: true, obstacles, movers: [] });
  const pose = { x: 2.5 * Math.cos(bearingRad), y: 2.5 * Math.sin(bearingRad), yawRad: bearingRad + Math.PI };
  const { rgba, index } = camera.render(stage, pose, [], true);
  const owner = stage.things.findIndex(({ id }) => id === obstacles[0].id);
  return [...index.keys()].filter((i) => index[i] === owner).map((i) => [...rgba.subarray(4 * i, 4 * i + 3)]);
}

function shareOf(pixels, test) {
  return pixels.filter(test).length / pixels.length;
}

Deno.test("kindOf() finds a builder by a label's head noun", () => {
  const expected = {
    "ArmChair": "armchair",
    "GarbageCan": "bin",
    "TVStand": "tv stand",
    "aws_robomaker_residential_Refrigerator_01": "fridge",
    "table_marble": "dining table",
    "Grey 3-seat couch with cushions": "sofa",
    "chest of drawers": "dresser",
    "box of books": "box",
    "picture of a sofa": undefined,
    "dog bed": undefined,
    "constructor": undefined,
  };
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((label) => [label, kindOf(label)])), expected);
});

Deno.test("in generated homes every object has a builder, and cupboards, beds and appliances face free floor", () => {
  const opened = new Set(["bed", "bookshelf", "dresser", "fridge", "stove", "toilet", "wardrobe", "washing machine"]);
  const faults = [];
  let checked = 0;
  for (const seed of [5000, 5001, 5002, 5003]) {
    const home = furnishedHome(seed);
    for (const [{ id, center, size }, { kind, frontRad }] of looksOf(home, solidsOf(home))) {
      if (kind === undefined) faults.push(`${seed} ${id} has no builder`);
      if (!opened.has(kind)) continue;
      const way = [Math.cos(frontRad), Math.sin(frontRad)];
      const [x, y] = center.map((middleM, axis) => middleM + way[axis] * (size[axis] / 2 + 0.15));
      if (!layoutOf(home).solids.fits(x, y, 0.1)) faults.push(`${seed} ${id} faces something`);
      checked++;
    }
  }
  assert.deepEqual(faults, []);
  assert.ok(checked > 20);
});

Deno.test("a piece faces its frontRad", () => {
  const isScreen = ([red, , blue]) => blue > red + 60;
  for (const frontRad of [0, Math.PI]) {
    const television = piece("television", { frontRad, style: 2 });
    assert.ok(shareOf(pixelsOf([television], frontRad), isScreen) > 0.3);
    assert.equal(shareOf(pixelsOf([television], frontRad + Math.PI), isScreen), 0);
  }
});

Deno.test("a kind that has visible colours shows its color on over a third of its front, in every style", () => {
  const isPurple = ([red, green, blue]) => blue > red && red > 1.3 * green;
  const faint = Object.keys(KINDS).filter((kind) => visibleColorsOf(kind).length > 0).flatMap((kind) =>
    Array.from({ length: STYLES }, (_, style) => {
      const pixels = pixelsOf([piece(kind, { color: "purple", frontRad: 0, style })], 0.6);
      return shareOf(pixels, isPurple) > 1 / 3 ? [] : [`${kind} ${style}`];
    }).flat()
  );
  assert.deepEqual(faint, []);
  assert.deepEqual([visibleColorsOf("television"), visibleColorsOf("constructor")], [[], []]);
});

Deno.test("appearancesOf() gives the colour and style that are drawn", () => {
  const sofa = piece("sofa");
  const { kind, color, style } = appearancesOf({ id: "yard", obstacles: [sofa] }).get("sofa");
  assert.equal(kind, "sofa");
  assert.ok(visibleColorsOf("sofa").includes(color));
  assert.deepEqual(pixelsOf([{ ...sofa, color, style }]), pixelsOf([sofa]));
  assert.notDeepEqual(pixelsOf([{ ...sofa, style: (style + 1) % STYLES }]), pixelsOf([sofa]));
});

Deno.test("parseScene() takes a style from 0 to 3", () => {
  const parsed = (style) =>
    parseScene({
      format: "naveval-scene/1",
      id: "yard",
      bounds: [-9, -9, 9, 9],
      obstacles: [piece("sofa", { style })],
    });
  assert.equal(parsed(3).obstacles[0].style, 3);
  for (const style of [-1, 1.5, 4]) assert.throws(() => parsed(style), /style/);
});

Deno.test("a piece loses its own screen, lamp, hood or mirror if the scene puts one on it", () => {
  const loads = {
    "tv stand": "tv",
    "desk": "monitor",
    "bedside table": "lamp",
    "stove": "hood",
    "washbasin": "mirror",
  };
  for (const [base, label] of Object.entries(loads)) {
    const topM = KINDS[base].sizeM[2];
    const highestM = (obstacles) => {
      const { mesh } = buildStage({ id: "yard", bounds: [-9, -9, 9, 9], openBounds: true, obstacles, movers: [] });
      return mesh.parts[0].topM;
    };
    const own = piece(base, { style: 2 });
    const load = piece("box", { label, z: [topM, topM + 0.5] });
    assert.ok(highestM([own]) > topM + 0.3, base);
    // Taps and pans stay.
    assert.ok(highestM([own, load]) < topM + 0.3, base);
  }
});

Deno.test("every kind that has a builder is matched by its own name", () => {
  assert.deepEqual(Object.keys(KINDS).filter((kind) => kindOf(kind) !== kind), []);
});

Deno.test("a television has feet on a stand, and none on a wall", () => {
  const pixelsAt = (baseM, ...below) =>
    pixelsOf([piece("television", { frontRad: 0, style: 0, z: [baseM, baseM + 0.7] }), ...below]).length;
  const stand = piece("box", { label: "block", z: [0, 0.55] });
  const lowStand = { ...stand, z: [0, 0.3] };
  // A hung screen takes the place of the feet too.
  assert.ok(pixelsAt(0.55) > 1.05 * pixelsAt(0.55, stand));
  assert.equal(pixelsAt(0.55, lowStand), pixelsAt(0.55));
});

Deno.test("a straight wall has no seam, however many obstacles it is made of", () => {
  const wall = (id, center, size) => ({ id, kind: "wall", shape: "box", center, size, z: [0, 2.5] });
  const walls = [wall("a", [1.3, 4], [2.6, 0.1]), wall("b", [2.8, 4], [0.4, 0.1]), wall("c", [5.5, 4], [5, 0.1])];
  for (const furniture of [[], [piece("sofa", { center: [7, 7] }), piece("bed", { center: [3, 6.5] })]]) {
    const stage = buildStage({ id: "flat", bounds: [0, 0, 8, 8], obstacles: [...walls, ...furniture], movers: [] });
    for (const x of [1, 2.8, 4, 5.5, 7]) {
      const { rgba } = camera.render(stage, { x, y: 3, yawRad: Math.PI / 2 }, [], true);
      const reds = Array.from({ length: 96 }, (_, column) => rgba[4 * (60 * 96 + column)]);
      assert.ok(reds.every((red, i) => i === 0 || Math.abs(red - reds[i - 1]) <= 2), `${x}: ${reds}`);
    }
  }
});

Deno.test("the floor darkens toward each side of the bounds alike", () => {
  const stage = buildStage({ id: "hall", bounds: [0, 0, 4, 4], obstacles: [], movers: [] });
  // A row of floor is lit from its two ends, and one may lie just inside the wall.
  const lights = [[-0.01, 2], [4.01, 2], [2, -0.01], [2, 4.01]].map((at) => stage.backdrop.floorLight.at(...at));
  assert.ok(Math.max(...lights) < 0.7 * stage.backdrop.floorLight.at(2, 2), `${lights}`);
});
