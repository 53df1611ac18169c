import { z } from "zod";
import { MAX_FRAME_SIDE } from "../camera/mod.ts";
import { refuse } from "../evaluate/options/settings.ts";
import { divertLogs, fields, parseJson, validate } from "../input/mod.ts";
import { Batch, OUTCOMES } from "./batch.ts";
import { MAX_BATCH_PIXELS } from "./camera_frames.ts";
import { nameOf, SELECTION_FIELDS, selectTasks } from "./cases.ts";

/** What a request is. Each message begins with two 32-bit numbers: this, and the length of the rest in bytes. */
const OPEN = 0;
const STEP = 1;
const DRAW = 2;

const MAX_BATCH_SIZE = 65_536;

const frameSide = z.int().min(1).max(MAX_FRAME_SIDE);

/** Named as Python's keywords are, so that a message names what the user typed. */
const openSchema = fields({
  ...SELECTION_FIELDS,
  num_envs: z.int().min(1).max(MAX_BATCH_SIZE),
  finish_within: z.number().min(0).max(1),
  distance: z.enum(["straight", "walkable"]),
  camera: z.tuple([frameSide, frameSide]).nullable(),
  parent_pid: z.int(),
});

/** Taken before `divertLogs` points standard output away from what a suite logs. */
const writeOut = Deno.stdout.writeSync.bind(Deno.stdout);
const header = new Uint32Array(2);
const headerBytes = new Uint8Array(header.buffer);

/** False once the client has gone. */
function readInto(bytes: Uint8Array): boolean {
  for (let filled = 0; filled < bytes.length;) {
    const count = Deno.stdin.readSync(bytes.subarray(filled));
    if (count === null) return false;
    filled += count;
  }
  return true;
}

function receive(): { kind: number; body: ArrayBuffer } | undefined {
  if (!readInto(headerBytes)) return undefined;
  const body = new ArrayBuffer(header[1]);
  return readInto(new Uint8Array(body)) ? { kind: header[0], body } : undefined;
}

function reply(...parts: Uint8Array[]): void {
  header[1] = parts.reduce((length, part) => length + part.length, 0);
  for (const bytes of [headerBytes, ...parts]) {
    for (let written = 0; written < bytes.length;) written += writeOut(bytes.subarray(written));
  }
}

function checkBatchFits(size: number, [width, height]: readonly [number, number]): void {
  const most = Math.floor(MAX_BATCH_PIXELS / (width * height));
  if (size > most) {
    refuse(`"num_envs" must be at most ${most} for frames of ${width} × ${height} to fit in memory: got ${size}`);
  }
}

/** Loads the cases, and tells the client of them. */
async function open(body: ArrayBuffer): Promise<Batch> {
  const request = parseJson(new TextDecoder().decode(body), "the request");
  const { num_envs: size, finish_within: finishWithin, distance, camera, parent_pid: parentPid, ...selection } =
    validate(
      openSchema,
      request,
      "make the environment",
    );
  if (camera) checkBatchFits(size, camera);
  new Worker(new URL("./parent_watch.ts", import.meta.url), { type: "module" }).postMessage(parentPid);
  const warnings: string[] = [];
  const tasks = await selectTasks(selection, (message) => warnings.push(message));
  const cases = tasks.map((task) => ({ name: nameOf(task), robot: task.scene.robot }));
  const { stepS } = tasks[0].scene;
  reply(new TextEncoder().encode(JSON.stringify({ cases, stepS, outcomes: OUTCOMES, warnings })));
  return new Batch(tasks, { size, finishWithin, distance, camera });
}

/** Answers each request with one reply, until standard input closes. naveval/gym/connection.py is the client. */
export async function serve(): Promise<void> {
  divertLogs();
  let batch: Batch | undefined;
  for (let request = receive(); request; request = receive()) {
    const { kind, body } = request;
    if (kind === OPEN) {
      batch = await open(body);
    } else if (batch && kind === STEP) {
      reply(...batch.run(new Float64Array(body)));
    } else if (batch && kind === DRAW) {
      const { drawFrame } = await import("./frame.ts");
      reply(await drawFrame(batch.episodes[new Uint32Array(body)[0]]));
    } else {
      throw new RangeError(`Cannot answer a request of kind ${kind}`);
    }
  }
}
