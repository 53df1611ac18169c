import assert from "node:assert/strict";
import { decode } from "fast-png";
import { join } from "node:path";
import { commandsFor } from "../../../lib/control/costmap/commands.ts";
import { assertNear, readJson, readText } from "../../support/files.ts";
import { episode, room, wall } from "../../support/run.ts";
import { modelServer, pick } from "../../support/server.ts";

const robot = { radiusM: 0.2, drive: "differential", maxSpeedMps: 0.25, maxTurnRadps: 0.7854 };
/** Facing +y, with a post 1 m to the left and the goal 1.6 m ahead. */
const scene = room({
  robot,
  obstacles: [{ id: "post", shape: "circle", center: [3.95, 3], radiusM: 0.05 }],
  testCase: { start: [5, 3, Math.PI / 2], goal: { point: [5, 4.6] }, arrivalM: 0.3, timeLimitS: 2 },
});
const twinEpisode = (evidence, options) =>
  episode(scene, "typesafe_costmap", { models: ["scripted"], set: { evidence: [evidence] }, ...options });
const requestOf = async (evidence) => readJson((await twinEpisode(evidence)).folder, "000-request.json");
const gridRows = async () => (await requestOf("grid")).state.split("\n").slice(-21);

Deno.test("for JevNav's robot the commands are JevNav's", () => {
  const commands = commandsFor(robot);
  const byId = Object.fromEntries(commands.map((command) => [command.id, command]));
  assert.equal(
    commands.map(({ id }) => id).join(" "),
    "F FL15 FL30 FL45 FL60 FL75 L BL75 BL60 BL45 BL30 BL15 B BR15 BR30 BR45 BR60 BR75 R FR75 FR60 FR45 FR30 FR15",
  );
  for (
    const [id, speed, turn] of [["FL45", 0.25, 0.393], ["BL75", -0.25, -0.654], ["BR15", -0.25, 0.131], [
      "R",
      0,
      -0.785,
    ], ["B", -0.25, 0]]
  ) {
    assertNear(byId[id].forwardMps, speed);
    assertNear(byId[id].turnRadps, turn, 1e-3);
  }
});

Deno.test("grid and text put things where the robot sees them", async () => {
  const rows = await gridRows();
  assert.deepEqual([rows[10].slice(5, 11), rows[2][10], rows[5].includes("*")], ["#x++.R", "G", true]);
  const { state } = await requestOf("text");
  assert.match(
    state,
    /Goal: \(1.6, 0\), 1.6 m away\nRoute, in order: \(0, 0\) \(0.4, .*\nObstacles, nearest first: \(0, 1\)$/,
  );
});

Deno.test("every request has its own seeded order", async () => {
  const orders = async (seed) => {
    const { folder } = await twinEpisode("grid", { seed });
    return ["000", "001"].map((n) => Object.keys(readJson(folder, `${n}-request.json`).questions.command.criteria));
  };
  const [first, second] = await orders(0);
  assert.equal(first.length, 24);
  assert.notDeepEqual(first, second);
  assert.deepEqual(await orders(0), [first, second]);
  assert.notDeepEqual((await orders(1))[0], first);
});

Deno.test("the picture in each request form, and beside its file, has the grid's cells", async () => {
  const colours = {
    "R": "eb6834",
    "#": "0b0b0b",
    "x": "898781",
    "G": "1baf7a",
    "*": "2a78d6",
    "+": "d9d7cf",
    ".": "fcfcfb",
    "?": "c3c2b7",
  };
  const expected = (await gridRows()).map((row) => [...row].map((symbol) => colours[symbol]));
  const forms = {
    "assets": ({ assets, state }) => Object.entries(assets).find(([name]) => state.includes(name))[1].data_base64,
    "images": ({ images }) => images[0],
    "data-urls": ({ images }) => images[0].split("data:image/png;base64,")[1],
  };
  for (const [imageForm, base64Of] of Object.entries(forms)) {
    await using server = modelServer(() => ({ command: pick("F") }));
    const { folder } = await twinEpisode("image", { models: ["m"], baseUrl: server.url, imageForm });
    const [{ body, text, headers }] = server.received;
    const png = Uint8Array.fromBase64(base64Of(body));
    const { width, height, channels, data } = decode(png, { checkCrc: true });
    const colourAt = (row, column) =>
      data.subarray(((row * 64 + 32) * width + column * 64 + 32) * channels).subarray(0, 3).toHex();
    assert.deepEqual([width, height], [1344, 1344]);
    assert.deepEqual(expected.map((cells, row) => cells.map((_, column) => colourAt(row, column))), expected);
    assert.deepEqual(Deno.readFileSync(join(folder, "000-image.png")), png);
    assert.equal(readText(folder, "000-request.json"), text);
    assert.equal(headers.get("typesafe-danger-zone-images"), imageForm === "assets" ? "true" : null);
  }
});

Deno.test("a reply that counts no tokens leaves its image unconfirmed", async () => {
  for (const [input_tokens, unconfirmed] of [[3600, 0], [undefined, 2]]) {
    await using server = modelServer(() => Response.json({ answers: { command: pick("F") }, usage: { input_tokens } }));
    const { unconfirmedImages, dir } = await twinEpisode("image", { models: ["m"], baseUrl: server.url });
    assert.equal(unconfirmedImages, unconfirmed);
    assert.equal(readText(dir, "summary.md").includes("may not have been shown its image"), unconfirmed > 0);
  }
});

Deno.test("a robot that touches a wall is offered the ways out, and not the ways in", async () => {
  const near = room({ robot, obstacles: [wall("w", [1.26, 3], [0.1, 2])], testCase: { timeLimitS: 1 } });
  const { folder } = await episode(near, "typesafe_costmap", {
    models: ["scripted"],
    set: { evidence: ["simulation"] },
  });
  const offered = Object.keys(readJson(folder, "000-request.json").questions.command.criteria);
  assert.deepEqual([offered.length, offered.filter((id) => id.startsWith("F"))], [13, []]);
});
