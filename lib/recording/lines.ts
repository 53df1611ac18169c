import { z } from "zod";
import { packPoints, type Point } from "../geometry/mod.ts";
import { quote, refuse, validate } from "../input/mod.ts";
import { type Answers, type AssistantMessage, choiceAnswer, sureChoice } from "../model/mod.ts";
import { LOST_EPISODE, unlessDamaged } from "./damage.ts";
import { objectPieces, parseObjects, readObjects } from "./json_lines.ts";

const point = z.tuple([z.number(), z.number()]).readonly();
const triple = z.tuple([z.number(), z.number(), z.number()]).readonly();

const drive = z.object({
  kind: z.literal("drive"),
  forwardMps: z.number(),
  turnRadps: z.number(),
  leftMps: z.number().optional(),
  holdS: z.number().min(0).optional(),
  rampMps2: z.number().positive().optional(),
  rampRadps2: z.number().positive().optional(),
  overlaps: z.boolean().optional(),
  chances: z.record(z.string(), z.number().min(0)).optional(),
});

/** An action, as an agent returns it and as the recording keeps it. */
export const actionSchema = z.discriminatedUnion("kind", [
  drive,
  z.object({ kind: z.literal("finish") }),
  z.object({ kind: z.literal("give_up") }),
]);

/**
 * A choice keeps its options in the order that they were offered, which a JSON object would not for numeric keys.
 * Where the server gave no probabilities a choice has none, and a noul is a stated yes or no.
 */
const answer = z.union([
  z.object({ choice: z.string(), options: z.array(z.string()), probabilities: z.array(z.number()).optional() }),
  z.object({ noul: z.number(), isStated: z.literal(true).optional() }),
  z.object({ score: z.number() }),
]);
const answers = z.record(z.string(), answer);

const toolCall = z.looseObject({
  id: z.string(),
  type: z.literal("function"),
  function: z.looseObject({ name: z.string(), arguments: z.string() }),
});

const reply: z.ZodType<AssistantMessage> = z.looseObject({
  role: z.literal("assistant"),
  content: z.union([z.string(), z.array(z.looseObject({ type: z.string() }))]).nullish(),
  tool_calls: z.array(toolCall).nullish(),
});

const chat = z.object({
  /** The words of the messages that no earlier call of the episode had. The request's file has them all in full. */
  added: z.array(z.object({ role: z.string(), content: z.string(), tool_call_id: z.string().optional() })),
  /** The files of those messages' pictures. */
  pictures: z.array(z.string().regex(/^picture-[\da-f]+\.png$/)).optional(),
  message: reply,
});

/**
 * Each of a decision's `calls` to the model.
 *
 * @reference recording.jsonl
 */
const call = z.object({
  /** The number of the attempt that was used, as in `NNN-request.json`. */
  attempt: z.int().min(0),
  /** Where each question took a call of its own, the attempts that answered the questions after the first. */
  laterAttempts: z.array(z.int().min(0)).optional(),
  /** The version that answered. */
  model: z.string(),
  /** The real time that it took. */
  latencyS: z.number(),
  /** Null if the server counted none. */
  inputTokens: z.number().nullable(),
  /** Null if it is not known. */
  costUsd: z.number().nullable(),
  /** The names of the pictures that the request carried. */
  images: z.array(z.string()).optional(),
  /** In a mix, the questions whose answers are the twin's. */
  twinAnswered: z.array(z.string()).optional(),
  /**
   * By question. A choice has `choice`, its `options` in the order offered, and any `probabilities`. The others have
   * `noul` or `score`.
   */
  answers,
  /**
   * For a turn of a conversation, which has no answers: the reply's whole `message`, the text of the messages that were
   * new in `added`, each cut to about {@link MAX_TEXT_LENGTH} characters, and the files of their `pictures`.
   */
  chat: chat.optional(),
});

/**
 * A line of type `step`. The first is the start. Simulated scans are not stored, as they follow from the scene and the
 * poses.
 *
 * @reference recording.jsonl
 */
const step = z.object({
  type: z.literal("step"),
  /** The simulated time. */
  timeS: z.number(),
  /** `[x, y, yawRad]`. */
  pose: triple,
  /** Where a noisy robot's odometry put it. */
  sensedPose: triple.optional(),
  /** Forward, left and turn, within the robot's limits. */
  command: triple.default([0, 0, 0]),
  /** The id of what the robot touched. */
  contact: z.string().optional(),
  /** Set where the task's referee said that success may not count. */
  isVetoed: z.literal(true).optional(),
  // Held as each mover's x and y in turn, which takes a quarter of the memory.
  /** Each mover's `[x, y]`. */
  movers: z.array(point).transform(packPoints).optional(),
  /** An external robot's own scan: `rangesM`, `maxRangeM`, and `anglesRad` where they change. */
  scan: z.object({ rangesM: z.array(z.number()), maxRangeM: z.number(), anglesRad: z.array(z.number()).optional() })
    .optional(),
});

/**
 * A line of type `decision`.
 *
 * @reference recording.jsonl
 */
const decision = z.object({
  type: z.literal("decision"),
  /** The step whose state the agent saw. */
  step: z.int().min(0),
  /** The later step at which the action took effect, under latency. */
  appliedStep: z.int().min(0).optional(),
  /** The action as it was run. Missing where the agent failed to give one. */
  action: actionSchema.optional(),
  /** The calls to the model. */
  calls: z.array(call).optional(),
  /** The words that were passed to `note`. */
  events: z.array(z.string()).optional(),
  /** The operator's instruction, where it changed; empty once withdrawn. */
  instruction: z.string().optional(),
});

/**
 * The last line, of type `end`. An episode is done only once it has this line; until then the file is
 * `recording.jsonl.partial`.
 *
 * @reference recording.jsonl
 */
const end = z.object({
  type: z.literal("end"),
  /** `finish`, `give_up`, `entered`, `contact`, `time_limit`, `agent_fault` or `error`. */
  reason: z.enum(["finish", "give_up", "entered", "contact", "time_limit", "agent_fault", "error"]).default("finish"),
  /** What went wrong, if anything did. */
  message: z.string().optional(),
  /** The number of attempts to call the model. */
  attempts: z.int().min(0).default(0),
  /** Something that the agent's author should know, and that changed no outcome. */
  warning: z.string().optional(),
  /** The results of a conversation's last calls, which no request carried. */
  toolResults: z.array(z.string()).optional(),
  /** The values of the task's own measures. */
  measures: z.record(z.string(), z.union([z.number(), z.boolean()]).nullable()).optional(),
  /** On an external robot, the time that was lost to outages and does not count toward the limit. */
  excusedS: z.number().min(0).optional(),
});

const line = z.discriminatedUnion("type", [step, decision, end]);

/**
 * Each baseline, and the arm's twin, is started afresh and shown the recorded moments at which the arm's actions took
 * effect. Every arm that is no baseline has this file. Under `--no-baselines`, only a model or a fallible twin has it.
 *
 * @reference shadows.jsonl
 */
const shadow = z.object({
  /** The decision's number, from 0. */
  decision: z.int().min(0),
  /** What each shadowing arm would have done; null where it failed. */
  actions: z.record(z.string(), actionSchema.nullable()),
  /** What the twin answers to the very requests that the model was sent. */
  twinAnswers: z.array(answers).optional(),
});

export type RecordedAction = z.infer<typeof actionSchema>;
export type RecordedAnswer = z.infer<typeof answer>;
export type RecordedChoice = Extract<RecordedAnswer, { choice: string }>;
export type RecordedAnswers = z.infer<typeof answers>;
export type RecordedCall = z.infer<typeof call>;
export type RecordedChat = z.infer<typeof chat>;
export type Step = z.infer<typeof step>;
export type Decision = z.infer<typeof decision>;
export type End = z.infer<typeof end>;
type Line = z.infer<typeof line>;
export type Shadow = z.infer<typeof shadow>;

/** A whole episode. Step 0 is the start. */
export interface Recording {
  readonly steps: readonly Step[];
  readonly decisions: readonly Decision[];
  readonly end: End;
}

/** The step from which a decision's action ran. */
export function appliedStepOf({ step, appliedStep }: Decision): number {
  return appliedStep ?? step;
}

function isTuple(value: unknown, length: number): boolean {
  return Array.isArray(value) && value.length === length && value.every(Number.isFinite);
}

/** Most lines are such steps, and this passes them at a tenth of the schema's cost. */
function isPlainStep(given: unknown): given is z.input<typeof step> {
  const row = given as Partial<z.input<typeof step>> | null;
  return row?.type === "step" && Number.isFinite(row.timeS) && isTuple(row.pose, 3) && isTuple(row.command, 3) &&
    (row.movers === undefined || (Array.isArray(row.movers) && row.movers.every((mover) => isTuple(mover, 2)))) &&
    (row.isVetoed ?? true) === true && row.scan === undefined && row.sensedPose === undefined &&
    (row.contact === undefined || typeof row.contact === "string");
}

/** Where the scene's movers were at a step, in their order. */
export function moversOf({ movers }: Step): Point[] {
  const points: Point[] = [];
  for (let at = 0; movers && at < movers.length; at += 2) points.push([movers[at], movers[at + 1]]);
  return points;
}

export function positionOf({ pose: [x, y] }: Step): Point {
  return [x, y];
}

function checkRow<T>(schema: z.ZodType<T>, row: unknown, index: number, file: string): T {
  return schema.safeParse(row).data ?? validate(schema, row, `read line ${index + 1} of ${JSON.stringify(file)}`);
}

function checkLine(row: unknown, index: number, file: string): Line {
  if (!isPlainStep(row)) return checkRow(line, row, index, file);
  return (row.movers ? { ...row, movers: packPoints(row.movers) } : row) as Step;
}

/** Checks the lines of a recording, and starts its clock at 0. With no `end` line, it ends with a finish. */
export function toRecording(given: Iterable<unknown>, file: string): Recording {
  return assemble(Array.from(given, (row, i) => checkLine(row, i, file)), file);
}

function assemble(rows: readonly Line[], file: string): Recording {
  const action = `read ${quote(file)}`;
  const steps = rows.filter((row) => row.type === "step");
  const decisions = rows.filter((row) => row.type === "decision");
  if (steps.length === 0) refuse(action, "it must have a step: it has none");
  const backward = steps.findIndex(({ timeS }, i) => i > 0 && timeS < steps[i - 1].timeS);
  if (backward >= 0) refuse(action, `"timeS" must not go back: it does at step ${backward}`);
  const stray = decisions.findIndex((one) => Math.max(one.step, appliedStepOf(one)) >= steps.length);
  if (stray >= 0) refuse(action, `"step" of decision ${stray} must be one of its ${steps.length} steps`);
  const startS = steps[0].timeS;
  return {
    steps: startS === 0 ? steps : steps.map((one) => ({ ...one, timeS: Number((one.timeS - startS).toFixed(6)) })),
    decisions,
    end: rows.findLast((row) => row.type === "end") ?? end.parse({ type: "end" }),
  };
}

function hasEndLine(text: string): boolean {
  const last = text.slice(text.lastIndexOf("\n{") + 1).trimEnd();
  return last.endsWith("}") && /"type"\s*:\s*"end"/.test(last);
}

/** Undefined for a recording that stops short of its last line, or in which something is no longer JSON. */
export function readRecording(path: string): Recording | undefined {
  const rows: Line[] = [];
  for (const { text, linesBefore, isLast } of objectPieces(path)) {
    if (isLast && !hasEndLine(text)) return undefined;
    const parsed = unlessDamaged(() => parseObjects(text, path, linesBefore), LOST_EPISODE);
    if (!parsed) return undefined;
    for (const row of parsed) rows.push(checkLine(row, rows.length, path));
  }
  return assemble(rows, path);
}

export function readShadows(path: string): Shadow[] {
  return Array.from(readObjects(path), (row, i) => checkRow(shadow, row, i, path));
}

/** A recorded answer in the form that a server gives. One that came with no probabilities is sure. */
export function fromRecorded(answer: RecordedAnswer): Answers[string] {
  if ("noul" in answer) return { type: "noul", noul: answer.noul };
  if ("score" in answer) return { type: "score", score: answer.score };
  const { choice, options, probabilities } = answer;
  if (!probabilities) return sureChoice(choice, options);
  return choiceAnswer(choice, Object.fromEntries(options.map((option, i) => [option, probabilities[i]])));
}

/** Of every call that the recordings hold; 0 for none. */
export function medianLatencyS(recordings: readonly Recording[]): number {
  const latenciesS = recordings.flatMap(({ decisions }) => decisions)
    .flatMap(({ calls = [] }) => calls.map(({ latencyS }) => latencyS)).sort((a, b) => a - b);
  const middle = (latenciesS.length - 1) / 2;
  return latenciesS.length > 0 ? (latenciesS[Math.floor(middle)] + latenciesS[Math.ceil(middle)]) / 2 : 0;
}
