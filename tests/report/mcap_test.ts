import { McapIndexedReader, TempBuffer } from "@mcap/core";
import { decode, encode } from "fast-png";
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { zstdDecompressSync } from "node:zlib";
import { Quaternion, Vector3 } from "three";
import { z } from "zod";
import { assertNear, readJson, readLines, readText, tempDir, walk, write } from "../support/files.ts";
import { agentFile, cli, drive, episode, room, run, scriptedAgent, wall } from "../support/run.ts";
import { modelServer } from "../support/server.ts";

/** Messages by topic, each checked for its order and against the schema in the file. */
async function readMcap(path) {
  const reader = await McapIndexedReader.Initialize({
    readable: new TempBuffer(Deno.readFileSync(path)),
    decompressHandlers: { zstd: (bytes) => new Uint8Array(zstdDecompressSync(bytes)) },
  });
  const parse = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
  const topics = {};
  const schemas = new Map([...reader.schemasById].map(([id, { data }]) => [id, z.fromJSONSchema(parse(data))]));
  let lastNs = 0n;
  for await (const { channelId, logTime, data } of reader.readMessages()) {
    const { topic, schemaId } = reader.channelsById.get(channelId);
    const message = parse(data);
    schemas.get(schemaId).parse(message);
    assert.ok(logTime >= lastNs);
    lastNs = logTime;
    const { sec, nsec } = message.timestamp ?? message.entities[0].timestamp;
    assert.equal(BigInt(sec * 1e9 + nsec), logTime);
    (topics[topic] ??= []).push({ ...message, timeS: Number(logTime) / 1e9 });
  }
  return topics;
}

async function exported({ dir, episode }) {
  const out = join(tempDir(), "my files");
  const { code, stderr } = await cli(["export", dir, "--out", out]);
  assert.equal(code, 0, stderr);
  return readMcap(join(out, `${episode}.mcap`));
}

Deno.test("export holds every shape, pose, command and decision of a run without traces", async () => {
  const obstacles = [
    wall("box", [5, 1], [1, 0.2]),
    { id: "pot", label: "plant", shape: "circle", center: [3, 5], radiusM: 0.3 },
    { id: "wedge", shape: "polygon", points: [[6, 5], [7, 5], [7, 5.5]] },
    { id: "rail", shape: "polyline", points: [[1, 1], [2, 1]] },
    { id: "grid", shape: "grid", origin: [8, 0.5], cellSize: [0.2, 0.2], rows: ["#.", "##"] },
  ];
  const scene = room({ obstacles, movers: [{ id: "cat", start: [4, 4, 0], goals: [[8, 4]] }] });
  const result = await episode(scene, [drive(0.5, 1, { turnRadps: 0.4 }), drive(0.3, 0.5)], { trace: false });
  const file = join(result.folder, "recording.jsonl");
  write(file, readText(file).replace('"pose":[1,3,0]', '"pose":[1.25,2.5,0]'));
  const topics = await exported(result);
  const { step: steps, decision } = Object.groupBy(readLines(file), (row) => row.type);

  assert.deepEqual(Object.fromEntries(Object.entries(topics).map(([topic, { length }]) => [topic, length])), {
    ...Object.fromEntries(["/tf", "/pose", "/command", "/movers"].map((topic) => [topic, steps.length])),
    ...Object.fromEntries(["/scene", "/robot", "/whole_trail", "/end"].map((topic) => [topic, 1])),
    "/trail": steps.length - 1,
    "/decision": 3,
  });
  steps.forEach(({ timeS, pose: [x, y, yawRad], command, movers }, i) => {
    const { position, orientation } = topics["/pose"][i].pose;
    const sent = topics["/command"][i];
    assertNear(topics["/pose"][i].timeS, timeS);
    assertNear(2 * Math.atan2(orientation.z, orientation.w), yawRad);
    assert.deepEqual([position, topics["/tf"][i].translation], [{ x, y, z: 0 }, position]);
    assert.deepEqual([sent.forwardMps, sent.leftMps, sent.turnRadps], command);
    assert.equal(topics["/movers"][i].entities[0].cylinders[0].pose.position.x, movers[0][0]);
    if (i > 0) {
      const { points } = topics["/trail"][i - 1].entities[0].lines[0];
      assert.deepEqual(points.map(({ x }) => x), [steps[i - 1].pose[0], x]);
    }
  });
  assert.deepEqual(topics["/decision"].map(({ action }) => JSON.parse(action)), decision.map(({ action }) => action));

  const drawn = Object.fromEntries(topics["/scene"][0].entities.map((entity) => [entity.id, entity]));
  for (const { id } of obstacles) {
    const { cubes, cylinders, lines } = drawn[`obstacle/${id}`];
    assert.ok(cubes.length + cylinders.length > 0 || lines[0].points.length >= 2, id);
  }
  assert.equal(drawn["obstacle/pot"].texts[0].text, "plant");
  const [{ x, y }] = drawn.shortest_path.lines[0].points;
  const outline = drawn.goal_region.lines[0].points;
  assert.deepEqual([x, y], [1.25, 2.5]);
  assert.ok(outline.length > 20);
  for (const { x, y } of outline) assertNear(Math.hypot(x - 9, y - 3), 0.5, 0.01);
});

Deno.test("export places each request, picture and reply, failed ones too", async () => {
  await using server = modelServer((_, index) =>
    index === 1
      ? new Response("busy", { status: 503, headers: { "retry-after": "0" } })
      : { q: { type: "noul", noul: 0.5 } }
  );
  const png = encode({ width: 1, height: 1, data: new Uint8Array([1, 2, 3, 255]) });
  const agent = agentFile(`({ ask }) => { let n = 0; return async () => {
    const images = { view: Uint8Array.fromBase64("${png.toBase64()}") };
    await ask({ state: { n, picture: "view" }, questions: { q: { type: "noul", instructions: "?" } }, images });
    return n++ ? { kind: "finish" } : ${JSON.stringify(drive(0.5, 1))};
  }; }`);
  const dir = tempDir();
  const scene = write(join(tempDir(), "room.json"), JSON.stringify(room()));
  const flags = ["--model", "loopback-1", "--base-url", server.url, "--latency", "0.2", "--no-baselines"];
  const { stderr } = await cli(["eval", "--agent", agent, "--scene", scene, "--out", dir, ...flags], {
    env: { TYPESAFE_API_KEY: "test" },
  });
  assert.equal(server.received.length, 3, stderr);
  const [{ episode }] = readLines(dir, "results.jsonl");
  const topics = await exported({ dir, episode });
  const rows = readLines(dir, episode, "recording.jsonl");
  const decisions = rows.filter(({ type }) => type === "decision");

  assert.deepEqual(
    topics["/model/request"].map(({ body }) => JSON.parse(body)),
    server.received.map(({ body }) => body),
  );
  assert.deepEqual(topics["/model/image"].map(({ data }) => data), Array(3).fill(png.toBase64()));
  assert.deepEqual(topics["/model/reply"].map(({ status, isUsed }) => [status, isUsed]), [
    [200, true],
    [503, false],
    [200, true],
  ]);
  [0, 1, 1].forEach((owner, i) => {
    const { step, appliedStep = step } = decisions[owner];
    const reply = topics["/model/reply"][i];
    assertNear(topics["/model/request"][i].timeS, step / 10);
    assertNear(reply.timeS, appliedStep / 10);
    assert.deepEqual(JSON.parse(reply.body), readJson(dir, episode, `00${i}-response.json`).body);
  });
  assertNear(topics["/model/reply"][0].timeS, 0.2);
});

Deno.test("export counts missing recordings, overwrites nothing and keeps out of the run", async () => {
  const { dir, results } = await run({ scenes: [room()], agents: [scriptedAgent([]), scriptedAgent([], "other")] });
  Deno.removeSync(join(dir, results[0].episode), { recursive: true });
  const out = tempDir();
  const first = await cli(["export", dir, "--out", out]);
  assert.equal(first.code, 3);
  assert.match(first.stdout, /Wrote 1 MCAP file .*; 1 episode had no recording/);
  const file = join(out, `${results[1].episode}.mcap`);
  assert.deepEqual([...walk(out)], [file]);

  write(file, "mine");
  for (const [target, reason] of [[out, /it exists/], [join(dir, "mcap"), /inside the run/]]) {
    const { code, stderr } = await cli(["export", dir, "--out", target]);
    assert.equal(code, 2);
    assert.match(stderr, reason);
  }
  assert.equal(readText(file), "mine");
  assert.ok(!existsSync(join(dir, "mcap")));
});

Deno.test("an agent with a camera has its frames exported, and their depth lands on the scene", async () => {
  const camera = { width: 41, height: 31, mount: [0.1, 0.2, 0.5], pitchRad: -0.3 };
  const scene = room({ robot: { camera }, obstacles: [wall("screen", [4, 3.5], [0.2, 5])] });
  const agent = agentFile(
    `({ note }) => ({ camera, timeS }) => {
      note("sum_" + camera.rgba.reduce((sum, byte, i) => i % 4 < 3 ? sum + byte : sum, 0));
      return timeS > 0 ? { kind: "give_up" } : { kind: "drive", forwardMps: 0.3, turnRadps: 0.2, holdS: 1 };
    }`,
    ["camera"],
  );
  const { dir, results: [result] } = await run({ scenes: [scene], agents: [agent] });
  const topics = await exported({ dir, episode: result.episode });
  const sums = topics["/camera/image"].map(({ data }) => decode(Uint8Array.fromBase64(data)).data)
    .map((bytes) => `sum_${bytes.reduce((sum, byte) => sum + byte)}`);
  assert.deepEqual(sums, topics["/decision"].flatMap(({ events }) => events));
  assert.equal(new Set(sums).size, 2);

  const { data, width, timeS, frame_id } = topics["/camera/depth"][1];
  const depthMm = new Uint16Array(Uint8Array.fromBase64(data).buffer);
  const [focalX, , middleX, , focalY, middleY] = topics["/camera/calibration"][1].K;
  const inMap = (column, row) => {
    const point = new Vector3((column - middleX) / focalX, (row - middleY) / focalY, 1)
      .multiplyScalar(depthMm[row * width + column] / 1000);
    for (const frame of [frame_id, "base_link"]) {
      const { translation, rotation: { x, y, z, w } } = topics["/tf"].find((one) =>
        one.timeS === timeS && one.child_frame_id === frame
      );
      point.applyQuaternion(new Quaternion(x, y, z, w)).add(translation);
    }
    return point;
  };
  for (const column of [12, 36]) {
    assertNear(inMap(column, 2).x, 3.9, 0.003);
    assertNear(inMap(column, 30).z, 0, 0.003);
  }
});
