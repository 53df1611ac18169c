import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { changeDecoder, changeEncoder } from "../../lib/agent_host/codec/changes.ts";
import { frameReader, toFrame } from "../../lib/agent_host/codec/frames.ts";
import { AgentHost, configureAgent } from "../../lib/agent_host/mod.ts";
import { shaped } from "../../lib/input/mod.ts";
import { deepFreeze } from "../../lib/scene/mod.ts";
import { tempFile } from "../support/files.ts";
import { hasPackages } from "../support/python.ts";
import { agentFile, room, run } from "../support/run.ts";

Deno.test("any run of observations arrives whole, however its parts stay, move, grow or shrink", () => {
  const things = deepFreeze([{ id: "a" }, { id: "b", at: [1, 2] }, [], [3], { id: "c" }]);
  const lists = [0, 1, 2, 4, 5].map((count) => Object.freeze(things.slice(0, count)));
  const part = fc.oneof(fc.constantFrom(...things, ...lists, Object.freeze(things.toReversed())), fc.jsonValue());
  const observation = fc.record({ one: part, inner: fc.record({ two: part, list: fc.array(part, { maxLength: 2 }) }) });
  const arrivesWhole = (observations) => {
    const [encode, decode] = [changeEncoder(), changeDecoder()];
    for (const one of observations) {
      assert.equal(JSON.stringify(decode(structuredClone(encode(one)))), JSON.stringify(one));
    }
  };
  fc.assert(fc.property(fc.array(observation), arrivesWhole), { seed: 1 });
});

Deno.test("what is frozen is sent once, a list sends its tail, and what can change is always sent", () => {
  const [a, b, c] = deepFreeze([{ id: "a" }, { id: "b" }, { id: "c" }]);
  const held = Object.freeze({ values: new Uint8Array(1) });
  const all = Object.freeze([a, b]);
  const [encode, decode] = [changeEncoder(), changeDecoder()];
  const first = decode(structuredClone(encode({ all, some: Object.freeze([a]), aim: { at: a }, held })));
  held.values[0] = 7;
  const changes = encode({ all, some: Object.freeze([a, c]), aim: { at: b }, held });
  assert.deepEqual(changes.observation, { all: null, some: [c], aim: { at: null }, held });
  const second = decode(structuredClone(changes));
  assert.ok(second.all === first.all && second.aim.at === first.all[1] && Object.isFrozen(second.some));
  assert.deepEqual([second.some, second.held.values[0]], [[a, c], 7]);
});

Deno.test("frames are read back from chunks of any size, and only a request has bytes", () => {
  const ask = { type: "ask", request: { state: "é", images: { a: Uint8Array.of(10, 0, 10), b: new Uint8Array() } } };
  const { line, bytes } = toFrame(ask);
  const stream = Buffer.concat([Buffer.from(line), ...bytes, Buffer.from('{"arrays":[1]}\nplain\n')]);
  for (let size = 1; size <= stream.length; size++) {
    const frames = [];
    const read = frameReader((frame) => frames.push(frame));
    for (let at = 0; at < stream.length; at += size) read(stream.subarray(at, at + size));
    assert.deepEqual([frames[0].json.request, frames[1].json, frames[2].line], [ask.request, { arrays: [1] }, "plain"]);
  }
  const listing = (array) =>
    Buffer.from(`${JSON.stringify({ type: "ask", arrays: [{ dtype: "uint8", ...array }] })}\n`);
  assert.throws(() => frameReader(() => {})(listing({ path: ["typo", "a"], shape: [0] })), /nothing at/);
  assert.throws(() => frameReader(() => {})(listing({ path: ["type"], shape: [2 ** 40] })), /shape/);
  assert.throws(() => shaped(new Uint8Array(5), [2, 3]), /5 numbers the shape 2 × 3/);
});

/** What an agent returns for each observation, and the requests that it makes. */
async function answersOf(source, observations) {
  await using host = new AgentHost();
  const requests = [];
  const ask = (request) => Promise.resolve({ count: requests.push(request) });
  const agent = configureAgent(await host.load(source), {}).start({
    context: { robot: {}, stepS: 0.1, latencyS: 0, ask },
    randomState: [1, 2, 3, 4],
    offTheClock: (pending) => pending,
  });
  const answers = [];
  try {
    for (const observation of observations) answers.push(await agent.decide(observation));
  } finally {
    agent.end();
  }
  return { answers, requests };
}

const STOPS = deepFreeze([{ id: "a", at: [0] }, { id: "b", at: [1] }]);
const sonar = (leg) => ({
  stops: STOPS,
  aim: { target: STOPS[leg] },
  sonar: {
    depthM: shaped(new Float32Array(480 * 640 + 1).fill(leg + 0.5).subarray(1), [480, 640]),
    more: [Uint16Array.of(10, 65535), shaped(new Float64Array(), [0, 3])],
  },
});
const SONAR = [0, 0, 1].map(sonar);
const SENSED = [0, 0, 1].map((leg) => ({ id: "ab"[leg], at: leg, depthM: leg + 0.5, most: 65535 }));

Deno.test("a channel that no host knows reaches a thread", async () => {
  const agent = agentFile(`() => ({ aim: { target }, stops, sonar: { depthM, more } }) =>
    ({ id: target.id, at: stops.indexOf(target), depthM: depthM instanceof Float32Array && depthM.at(-1), most: more[0][1] })`);
  assert.deepEqual((await answersOf(agent, SONAR)).answers, SENSED);
});

Deno.test("it reaches Python as shaped buffers, an edit does not last, and pictures come back as bytes", async () => {
  const agent = tempFile(
    "sonar.py",
    `needs = []
def start(context):
    def decide(o):
        target, depth, more = o["aim"]["target"], o["sonar"]["depthM"], o["sonar"]["more"]
        assert (depth.shape, more[1].shape) == ((480, 640), (0, 3))
        if ${hasPackages("numpy") ? "True" : "False"}:
            import numpy
            array = numpy.asarray(depth)
            assert (array.shape, array.dtype, array.flags.owndata) == ((480, 640), "float32", False)
        context.ask({"state": "s", "images": {"raw": b"\\n\\xff", "text": "AQI="}})
        return {"id": target["id"], "at": target["at"].pop(), "depthM": depth[479, 639], "most": more[0][1]}
    return decide`,
  );
  const { answers, requests } = await answersOf(agent, SONAR);
  assert.deepEqual(answers, SENSED);
  assert.deepEqual(requests[2].images, { raw: Uint8Array.of(10, 255), text: Uint8Array.of(1, 2) });
});

Deno.test("a program gets what the protocol says, with bytes after the line", async () => {
  const script = tempFile(
    "echo.sh",
    `echo '{"type":"agent","needs":[]}'
    while read -r line; do case $line in *observation*)
      case $line in *arrays*) read -r bytes;; esac
      echo '{"type":"action","action":['"$line"',"'"$bytes"'"]}';;
    esac; done`,
  );
  const same = { map: STOPS, goal: { target: STOPS[0] }, scan: { anglesRad: Object.freeze([0]) }, seen: STOPS };
  const observations = [same, same, { own: Uint8Array.of(104, 105, 10) }];
  const arrays = [{ path: ["observation", "own"], dtype: "uint8", shape: [3] }];
  assert.deepEqual((await answersOf(`exec:sh "${script}"`, observations)).answers, [
    [{ type: "observation", observation: same }, ""],
    [{ type: "observation", observation: { goal: same.goal, scan: {}, seen: [] } }, ""],
    [{ type: "observation", observation: { own: null }, arrays }, "hi"],
  ]);
});

Deno.test("on a thread, the goal's target and the map stay the same objects", async () => {
  const agent = agentFile(
    `() => { let first; return (now) => {
      first ??= now;
      if (now.goal.target !== first.goal.target || now.map !== first.map) throw new Error("another object");
      return now.timeS > 0.3 ? { kind: "give_up" } : { kind: "drive", forwardMps: 0, turnRadps: 0 };
    }; }`,
    ["goal", "map"],
  );
  const { results } = await run({ agents: [agent], scenes: [room({ testCase: { goal: { point: [3, 1] } } })] });
  assert.equal(results[0].outcome, "gave_up");
});
