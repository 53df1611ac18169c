import assert from "node:assert/strict";
import { gunzipSync } from "node:zlib";
import { h } from "preact";
import { renderToString } from "preact-render-to-string";
import { RunFolder } from "../../lib/recording/mod.ts";
import { decisionView, episodeView } from "../../lib/report/page/episode_data.ts";
import { foregroundSvg } from "../../lib/report/pictures/layers.ts";
import { pickSubject } from "../../lib/report/pictures/picture_data.ts";
import { taskFloor } from "../../lib/report/pictures/plan_data.ts";
import { commandText } from "../../lib/report/web/decision.ts";
import { DecisionPanel } from "../../lib/report/web/decision_panel.ts";
import { PlanView } from "../../lib/report/web/plan.ts";
import { itemPins } from "../../lib/report/web/search_marks.ts";
import { searchPanel } from "../../lib/report/web/search_panel.ts";
import { parseScene } from "../../lib/scene/mod.ts";
import { taskOf } from "../../lib/task/mod.ts";
import { searchPolicy } from "../../mod.ts";
import { readText } from "../support/files.ts";
import { inMemory } from "../support/in_memory.ts";
import { drive, room, run } from "../support/run.ts";
import { flat } from "../support/search.ts";
import { chatReply, modelServer, toolCall } from "../support/server.ts";

const textOf = (node) => renderToString(node).replace(/<[^>]*>/g, " ").replaceAll("&lt;", "<").replace(/\s+/g, " ");

function floorOf(given) {
  const scene = parseScene(given);
  return taskFloor(taskOf(scene, scene.cases[0]));
}

/** What the replay holds of each of a run's episodes. */
function viewsOf({ dir, results }) {
  const folder = RunFolder.open(dir);
  return results.map((result) => episodeView(folder.taskOf(result), result, folder.episode(result).readRecording()));
}

const { robot } = parseScene(room({ robot: { maxSpeedMps: 0.5, maxTurnRadps: 1 } }));
const shown = (decision) => commandText(decisionView(decision, 0, 0, robot));

Deno.test("a ranking goes on through the smallest chances, as shares of what is left, and says when none is", () => {
  const { chances } = decisionView(
    { action: drive(0, 1, { chances: { sofa: 1, bin: 3e-6, counter: 1e-6 } }) },
    0,
    0,
    robot,
  );
  const panel = (progress) => textOf(searchPanel(floorOf(flat()), { items: [] }, { isOver: false, ...progress }));
  assert.match(panel({ chances, searched: [] }), /sofa, living room 100% bin, kitchen <0.1%/);
  assert.match(panel({ chances, searched: ["sofa"] }), /bin, kitchen 75% counter, kitchen 25%/);
  assert.match(panel({ chances: { sofa: 1, bin: 0 }, searched: ["sofa"] }), /No piece that is left was given any/);
});

Deno.test("the heading is the piece that the searcher drives to, even where another is likelier", async () => {
  const weights = { sofa: 4, bin: 0, counter: 6 };
  const { recording: { decisions } } = await inMemory(flat(), {
    needs: ["pose", "map", "movers", "request", "places"],
    start: (context) => searchPolicy(context, (_, left) => left.map(({ id }) => weights[id])),
  });
  const views = decisions.map((decision) => decisionView(decision, 0, 0, robot)).filter(({ heading }) => heading);
  assert.deepEqual(views.map(({ heading }) => heading.id), ["sofa", "counter"]);
  const [{ chances, heading }] = views;
  const panel = (searched) =>
    textOf(searchPanel(floorOf(flat()), { items: [] }, { chances, heading, searched, isOver: false }));
  // The sofa's corner is 2.92 m from the start, and it is searched from 0.75 m.
  assert.match(
    panel([]),
    /Heading for the sofa, living room\..*40% for a walk of 2\.2 m\. Likelier.*: counter, kitchen/,
  );
  assert.doesNotMatch(panel(["sofa"]), /Heading/);
});

Deno.test("pieces that are alike have numbers, in the panel and on the plan", () => {
  const bed = (id, center) => ({ id, label: "bed", shape: "box", center, size: [1.6, 1] });
  const beds = [bed("a", [2, 1]), bed("b", [2, 5]), bed("counter", [8, 5])];
  const { places, labels } = floorOf(flat({ obstacles: beds }));
  assert.deepEqual(places.map(({ name }) => name), ["bed 1, living room", "bed 2, living room", "bed, kitchen"]);
  assert.deepEqual(labels.find(({ text }) => text === "bed 2").at, [2, 5]);
});

Deno.test("a command is shown within the robot's limits, and only a real stop reads as standing still", () => {
  assert.equal(
    shown({ action: drive(3, 1, { turnRadps: -31.36 }) }),
    "forward 0.50 m/s, turn right 1.00 rad/s for 1 s (cut to the robot's limits)",
  );
  assert.equal(shown({ action: drive(0.5) }), "forward 0.50 m/s");
  assert.equal(shown({ action: drive(0.002) }), "forward under 0.01 m/s");
  assert.equal(shown({ action: drive(0) }), "stand still (the agent noted no reason)");
  assert.match(shown({ action: drive(0), events: ["stop_chosen", "safety_stop"] }), /^stand still \(a safety stop/);
  assert.match(shown({ action: drive(0), events: ["gated", "stop_chosen"] }), /confidence was too low/);
});

Deno.test("bundled agents say why they stand still", async () => {
  const scene = room({ robot: { maxAccelMps2: 1, maxTurnAccelRadps2: 2 }, testCase: { goal: { point: [2, 4] } } });
  const replies = [toolCall("a", "go_to", { x: 2, y: 4 }), toolCall("b", "finish")];
  await using server = modelServer((_, index) => chatReply(replies[index]));
  const agents = ["typesafe_policy", "typesafe_drive", "planner"];
  const views = [
    ...viewsOf(await run({ agents, models: ["scripted"], scenes: [scene], latency: 0.3 })),
    ...viewsOf(await run({ agents: ["llm_tools"], models: ["m"], baseUrl: server.url, scenes: [scene] })),
  ];
  const stands = views.flatMap(({ decisions }) => decisions.map(commandText)).filter((text) => /^stand/.test(text));
  for (const reason of ["next answer", "second answer", "brakes before", "reply has just come", "tool has done"]) {
    assert.ok(stands.some((text) => text.includes(reason)), reason);
  }
  assert.deepEqual(stands.filter((text) => /no reason|decided on/.test(text)), []);
});

Deno.test("a small report holds every request's picture, and says that its twin ignored an instruction", async () => {
  const ran = await run({
    agents: ["typesafe_costmap"],
    models: ["scripted"],
    set: { evidence: ["image"] },
    instruction: "Mind the cat",
    scenes: [room({ testCase: { goal: { point: [2.5, 3] } } })],
  });
  const [, block] = readText(ran.dir, "report.html").match(/id="r0-0p"[^>]*>"([^"]*)"/);
  const pictures = JSON.parse(gunzipSync(Uint8Array.fromBase64(block)));
  assert.ok(ran.results[0].requestAttempts > 1);
  assert.equal(Object.keys(pictures).length, ran.results[0].requestAttempts);
  const panel = h(DecisionPanel, { selected: viewsOf(ran)[0], position: 1, sourceOf: () => undefined });
  assert.match(textOf(panel), /Sent, but the twin cannot follow it: Mind the cat/);
});

Deno.test("no label or pin hides a robot", async () => {
  const floor = floorOf(flat());
  const faded = (pose) => renderToString(h(PlanView, { floor, robot: pose })).match(/(?<=class="faded".*?>)\w+(?=<)/g);
  assert.equal(faded([1, 1, 0]), null);
  assert.equal(faded([4, 5, 0])[0], "sofa");

  const mug = { label: "mug", at: [5, 3] };
  const areAbove = (items, robot) =>
    itemPins(floor, { items }, "red", robot).map((pin) => renderToString(pin).match(/ y="([^"]*)"/)[1] > 3);
  assert.deepEqual([areAbove([mug], [5, 2.5, 0]), areAbove([mug], [5, 3.5, 0])], [[true], [false]]);
  assert.deepEqual(areAbove([mug, mug]), [true, false]);

  const { dir, results } = await run({ agents: ["planner"], scenes: [flat()] });
  const subject = pickSubject(RunFolder.open(dir), results);
  const svg = foregroundSvg(subject, subject.endS);
  assert.ok(svg.includes("★ mug") && svg.indexOf("★ mug") < svg.lastIndexOf(" rotate("));
});
