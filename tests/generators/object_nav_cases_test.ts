import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { COLOR_NAMES } from "../../lib/camera/mod.ts";
import { rectangleArea } from "../../lib/generators/mod.ts";
import { askableKinds, GOAL_KINDS, objectNavHomes, withObjectNavCases } from "../../lib/generators/object_nav/mod.ts";
import { FRAMES } from "../../lib/generators/object_nav/wordings.ts";
import { mentionsAny } from "../../lib/generators/search/words.ts";
import { boundsOf, centerOf } from "../../lib/geometry/mod.ts";
import { parseScene, roomAt } from "../../lib/scene/mod.ts";
import {
  bundledTask,
  CHANNEL_NAMES,
  KIND_NAMES,
  nameOfKind,
  PLACE_NEEDS,
  ROOM_NAMES,
  taskOf,
} from "../../lib/task/mod.ts";
import suite from "../../suites/object_nav.ts";
import { readJson, readText, ROOT, tempDir } from "../support/files.ts";
import { agentFile, run, scriptedAgent } from "../support/run.ts";

const FILES = suite.scenes.map((file) => readJson(ROOT, "suites", file));
const HOMES = FILES.map((data) => parseScene(data));
const { tuning: TUNING, held_out: HELD_OUT } = Object.groupBy(HOMES, ({ tags }) => tags[0]);
const WORDS = [...KIND_NAMES, ...COLOR_NAMES, ...ROOM_NAMES].sort((a, b) => b.length - a.length);
const WORD = new RegExp(`\\b(${WORDS.join("|")})\\b`, "g");
const WIDE = { size: [2, 0.8] };

const casesOf = (homes, tag) =>
  homes.flatMap((scene) => scene.cases.filter(({ tags }) => tags.includes(tag)).map((one) => ({ scene, ...one })));
const piecesOf = (scene, kinds) => scene.obstacles.filter(({ label }) => label && kinds.includes(nameOfKind(label)));
const idsOf = (pieces) => pieces.map(({ id }) => id).sort();
const kindIn = (request) => request.match(WORD).find((word) => KIND_NAMES.includes(word));
const roomOf = (scene, piece) => roomAt(scene, centerOf(piece));
const piece = (id, label, x, y, rest = {}) => ({ id, label, shape: "box", center: [x, y], size: [0.8, 0.8], ...rest });
const hall = (...obstacles) => parseScene({ format: "naveval-scene/1", id: "hall", bounds: [0, 0, 20, 10], obstacles });

function gapM(one, other) {
  const [a, b] = [one, other].map(boundsOf);
  return Math.hypot(Math.max(a[0] - b[2], b[0] - a[2], 0), Math.max(a[1] - b[3], b[1] - a[3], 0));
}

/** The kind, the detail and the fitting pieces of each description that a scene is given. */
function descriptionsIn(scene) {
  const cases = casesOf([withObjectNavCases(scene, 4, 0)], "described");
  return [...new Set(cases.map(({ request, goal }) => [...request.match(WORD).sort(), ...goal.objects].join(" ")))]
    .sort();
}

Deno.test("the suite object_nav is frozen", () => {
  assert.equal(createHash("sha256").update(JSON.stringify(FILES)).digest("hex").slice(0, 16), "d74d212e9ebb7d0f");
});

Deno.test("each start asks in three ways, and the kinds are spread evenly", () => {
  assert.deepEqual([TUNING.length, HELD_OUT.length], [12, 25]);
  for (const { cases } of HOMES) {
    const byStart = [...Map.groupBy(cases, ({ start }) => String(start)).values()];
    const ways = byStart.map((some) => some.map(({ tags }) => tags[0]));
    assert.deepEqual(ways, Array(4).fill(["named", "by_need", "described"]));
    for (const [named, byNeed] of byStart) {
      assert.ok(named.goal.objects.every((id) => byNeed.goal.objects.includes(id)));
    }
  }
  const byKind = Map.groupBy(casesOf(HELD_OUT, "named"), ({ request }) => kindIn(request));
  assert.equal(byKind.size, 17);
  for (const { length } of byKind.values()) assert.ok(length === 5 || length === 6);
});

Deno.test("every piece of a kind that is named, or that meets a need, fits", () => {
  for (const { scene, request, goal } of [...casesOf(HOMES, "named"), ...casesOf(HOMES, "by_need")]) {
    const kinds = PLACE_NEEDS.find((need) => need.request === request)?.kinds ?? [kindIn(request)];
    assert.deepEqual(goal.objects.toSorted(), idsOf(piecesOf(scene, kinds)), request);
  }
});

Deno.test("each goal kind has needs in both halves, which name no kind, colour or room", () => {
  for (const kind of GOAL_KINDS) {
    const { tuning, held_out } = Object.groupBy(
      PLACE_NEEDS.filter(({ kinds }) => kinds.includes(kind)),
      (n) => n.split,
    );
    assert.ok(KIND_NAMES.includes(kind) && tuning.length >= 2 && held_out.length >= 3, kind);
  }
  assert.deepEqual(PLACE_NEEDS.filter(({ request }) => mentionsAny(request, WORDS)), []);
  assert.equal(new Set(PLACE_NEEDS.map(({ request }) => request)).size, PLACE_NEEDS.length);
});

Deno.test("a description is true of the fitting pieces alone, which are at most half of their kind", () => {
  for (const { scene, request, goal, tags } of casesOf(HOMES, "described")) {
    const kind = kindIn(request);
    const [detail, ...more] = request.match(WORD).filter((word) => word !== kind);
    const isTrueOf = {
      by_color: ({ color }) => color === detail,
      by_room: (one) => roomOf(scene, one).label === detail,
      by_neighbour: (one) =>
        piecesOf(scene, [detail]).some((other) => gapM(one, other) < 1 && roomOf(scene, one) === roomOf(scene, other)),
    }[tags[1]];
    const all = piecesOf(scene, [kind]);
    assert.deepEqual([goal.objects.toSorted(), more], [idsOf(all.filter(isTrueOf)), []], `${scene.id}: ${request}`);
    assert.ok(2 * goal.objects.length <= all.length);
  }
});

Deno.test("no held-out wording or style is in a tuning home, or in a fresh one", async () => {
  const { default: fresh } = await import("../../suites/fresh_object_nav.ts");
  const open = [...TUNING, ...fresh.scenes().take(1)];
  const stylesIn = (homes) =>
    new Set(homes.flatMap(({ obstacles }) => obstacles.filter((o) => o.label).map((o) => o.style)));
  assert.deepEqual([stylesIn(open), stylesIn(HELD_OUT)], [new Set([0, 1]), new Set([2, 3])]);
  const framesIn = (homes) =>
    new Set(homes.flatMap(({ cases }) => cases.map(({ request }) => request.replace(WORD, "_"))));
  assert.deepEqual(framesIn(open).intersection(framesIn(HELD_OUT)), new Set());
  for (const { tuning, held_out } of Object.values(FRAMES)) assert.ok(!tuning.some((one) => held_out.includes(one)));
});

Deno.test("the same seed gives the same home and cases", () => {
  assert.deepEqual(objectNavHomes(1, "tuning").next().value, objectNavHomes(1, "tuning").next().value);
});

Deno.test("a colour describes a piece only if no other looks like it, or stands within reach of it", () => {
  const armchairs = (color, x) =>
    hall(piece("a", "armchair", 1, 1, { color: "beige" }), piece("b", "armchair", x, 1, { color }));
  assert.deepEqual(descriptionsIn(armchairs("blue", 9)), ["armchair beige a", "armchair blue b"]);
  assert.deepEqual(descriptionsIn(armchairs("grey", 9)), []);
  assert.deepEqual(descriptionsIn(armchairs("blue", 3.5)), []);
});

Deno.test("a neighbour describes a piece only if no other is nearly beside one, or beside a look-alike", () => {
  const plants = (...more) =>
    hall(piece("a", "plant", 1, 1), piece("b", "plant", 9, 1), piece("c", "sofa", 2.6, 1, WIDE), ...more);
  const bySofa = (scene) => descriptionsIn(scene).filter((text) => text === "plant sofa a");
  assert.equal(bySofa(plants()).length, 1);
  assert.deepEqual(bySofa(plants(piece("d", "sofa", 11.6, 1, WIDE))), []);
  assert.deepEqual(bySofa(plants(piece("d", "armchair", 10, 1))), []);
});

Deno.test("the colours that a description relies on are written into the scene", () => {
  const { obstacles } = withObjectNavCases(
    hall(piece("a", "red armchair", 1, 1), piece("b", "blue armchair", 9, 1)),
    1,
    0,
  );
  assert.deepEqual(obstacles.map(({ color }) => color), ["red", "blue"]);
});

Deno.test("a label of no usual kind is asked for by its own name, from a far start within the area", () => {
  const given = hall(
    piece("a", "Lathe", 1, 1),
    piece("b", "Couch", 9, 1, WIDE),
    piece("c", "lamp", 5, 5, { z: [2, 2.5] }),
  );
  const scene = withObjectNavCases(given, 2, 0, { area: rectangleArea([0, 0, 8, 4]) });
  assert.deepEqual(scene.cases.map(({ id }) => id), ["sofa_named", "sofa_by_need", "lathe_named"]);
  assert.match(scene.cases[2].request, / the lathe\.$/);
  for (const testCase of scene.cases) {
    const [x, y] = testCase.start;
    assert.ok(x <= 8 && y <= 4 && taskOf(scene, testCase).shortestM(x, y) > 3);
  }
});

Deno.test("a kind is not asked for where a label says one thing and the picture another", () => {
  const table = (topM) => hall(piece("a", "table", 1, 1, { size: [1.2, 0.7], z: [0, topM] }));
  assert.deepEqual([askableKinds(table(0.75)), askableKinds(table(0.4))], [["dining table"], []]);
});

Deno.test("planner solves the cases, and standing still does not", async () => {
  const { summary } = await run({ scenes: [FILES[0]], agents: ["planner", scriptedAgent([])], limit: 6 });
  assert.deepEqual(summary.arms.map(({ planned, success }) => [planned, success.mean]), [[6, 1], [6, 0]]);
});

Deno.test("an ordinary agent is told no id, bounds or start, and the time limit is the same for all", async () => {
  const { privileged } = bundledTask("object_nav");
  const file = join(tempDir(), "told.jsonl");
  const start = `(context) => (observation) => {
    const shorten = (key, value) => ArrayBuffer.isView(value) || key === "rangesM" ? "readings" : value;
    Deno.writeTextFileSync(${
    JSON.stringify(file)
  }, JSON.stringify({ context, ...observation }, shorten) + "\\n", { append: true });
    return { kind: "finish" };
  }`;
  const scenes = FILES.slice(0, 3).map((data, i) => ({ ...data, cases: [data.cases[i]] }));
  await run({ scenes, agents: [agentFile(start, CHANNEL_NAMES.filter((name) => !privileged.includes(name)))] });
  const told = readText(file).trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(told.map(({ request }) => request).sort(), scenes.map(({ cases }) => cases[0].request).sort());
  // What is the same in three homes says nothing of any.
  for (const one of told) assert.deepEqual({ ...one, request: "" }, { ...told[0], request: "" });
  assert.deepEqual(told[0].pose, { x: 0, y: 0, yawRad: 0 });
  const limitsS = TUNING.map((scene) => taskOf(scene, scene.cases[0]).timeLimitS());
  assert.equal(new Set(limitsS).size, 1);
});
