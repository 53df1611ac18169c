import { z } from "zod";
import {
  type Api,
  APIS,
  IMAGE_FORMS,
  modelSettingsSchema,
  parameterChangesSchema,
  type Readout,
  READOUTS,
  weightsSchema,
} from "../model/mod.ts";
import { type Case, folderIdSchema, frameSizeSchema, robotSchema } from "../scene/mod.ts";
import { BUNDLED_TASKS, type CasePlan, DEFAULT_TASK, taskNameOf } from "../task/mod.ts";
import { dimsimSchema, lcmSchema, rosSchema } from "../world/settings/mod.ts";
import { type Answerer, type Conditions, type InWorld, robotNameOf, WORLDS } from "./conditions.ts";
import { casePlanSchema, taskEntrySchema } from "./task_entry.ts";

export const RUN_FORMAT = "naveval-run/1";

/**
 * Each of the `arms` is one row of the leaderboard: an agent with its model, options and conditions.
 *
 * @reference run.json
 */
export interface Arm extends Conditions, Answerer, InWorld {
  /** Readable, the same in every run, and safe as a folder name. */
  readonly name: string;
  /** The agent's name. */
  readonly agent: string;
  /** The agent's file, relative to the run folder, unless it is bundled. */
  readonly file?: string;
  /** The same file, relative to the folder in which the run was started. */
  readonly projectFile?: string;
  /** The command that starts it, for an `exec:` agent. */
  readonly command?: string;
  /** A hash of the agent's file and of the files that it imports. */
  readonly sourceHash: string;
  /** The model asked for: `scripted` for a twin, null for none. */
  readonly model: string | null;
  /** How its server is asked, if it has one. */
  readonly api?: Api;
  /** How its answers are read, if it is a chat model. */
  readonly readout?: Readout;
  /** Whether an MCP client stood as its model. */
  readonly isMcpClient?: boolean;
  /** The options that were set. */
  readonly options: Readonly<Record<string, unknown>>;
  /** Whether the user asked for it, rather than naveval adding it. */
  readonly isRequested: boolean;
  /** In a run that names no agent, whether its row comes first, whatever its score. */
  readonly isPinned?: true;
  /** Whether other arms are compared with it. */
  readonly isBaseline: boolean;
  /** Whether it is given a channel that gives a task's answer away. */
  readonly isPrivileged: boolean;
  /** Whether that channel is `goal`, as in a search. */
  readonly isToldAnswer?: boolean;
  /** In a run of a user's task, which such channels it is given. */
  readonly privileges?: readonly string[];
  /** Whether it is given the camera's frames, or their segments. */
  readonly usesCamera?: boolean;
  /** In a run of several tasks, those whose cases it drives, if not all. */
  readonly tasks?: readonly string[];
  /** The arm that is its scripted twin. */
  readonly twin?: string;
  /** For a blind control, the arm that it repeats without the evidence of its task: the pictures, or the request. */
  readonly blindOf?: string;
  /** Whether its agent is a variant that changed the state or the questions, and kept the original's twin. */
  readonly inheritsTwin?: boolean;
}

/** The folder of a run that holds the copies of a user's agents. */
export const AGENT_COPIES = "agents";

/** Names an episode. */
export interface EpisodeKey {
  readonly arm: string;
  readonly scene: string;
  readonly case: string;
  readonly seed: number;
}

/** One of several parts of a run. */
export interface Shard {
  /** Which part, from 1. */
  readonly index: number;
  /** How many parts. */
  readonly count: number;
}

const armName = z.string().regex(/^[a-z0-9_][\w.@+=-]{0,199}$/i, "must be safe as a folder name");
const seed = z.int().min(0);
const latency = z.union([z.number().min(0), z.literal("measured")]);

const liveInstruction = z.object({ episode: z.string().nullable(), atS: z.number(), text: z.string() });

const arm: z.ZodType<Arm> = z.object({
  name: armName,
  agent: z.string(),
  file: z.string().optional(),
  projectFile: z.string().optional(),
  command: z.string().optional(),
  sourceHash: z.string(),
  model: z.string().nullable(),
  api: z.enum(APIS).optional(),
  readout: z.enum(READOUTS).optional(),
  isMcpClient: z.boolean().optional(),
  options: z.record(z.string(), z.unknown()),
  isRequested: z.boolean(),
  isBaseline: z.boolean(),
  isPrivileged: z.boolean(),
  isPinned: z.literal(true).optional(),
  isToldAnswer: z.boolean().optional(),
  privileges: z.array(z.string()).optional(),
  usesCamera: z.boolean().optional(),
  tasks: z.array(z.string()).optional(),
  world: z.enum(WORLDS).optional(),
  twin: armName.optional(),
  blindOf: armName.optional(),
  inheritsTwin: z.boolean().optional(),
  errorRate: z.number().min(0).max(1).optional(),
  twinAnswers: z.array(z.string()).optional(),
  latency: latency.optional(),
  robot: z.string().optional(),
});

const agentFile = z.object({
  agent: z.string(),
  /** Tells the folder that the file was in from any copy of that folder. */
  folderId: z.string(),
  /** The run's own copy, relative to the run folder, unless it was too large. */
  copy: z.string().optional(),
});

const sceneEntry = z.object({
  id: folderIdSchema,
  sha256: z.string(),
  /** Its hash without its rooms and items, where it has some and no case searches for them. */
  reachSha256: z.string().optional(),
  /** The file that it was read from, if any. */
  file: z.string().optional(),
  /** The cases of the whole run, across all its shards. */
  cases: z.array(folderIdSchema).readonly(),
  /** The task of each of them that is no `reach`. */
  tasks: z.record(z.string(), z.string()).optional(),
  /** What each case of a user's task asks. */
  plans: z.record(z.string(), casePlanSchema as z.ZodType<CasePlan>).optional(),
  /** For each robot of `--robot`, the cases that it cannot start or reach. */
  leftOut: z.record(z.string(), z.array(z.string()).readonly()).optional(),
});

const importWarning = z.object({
  /** The scene or the drive, in words. */
  subject: z.string(),
  text: z.string(),
});

const names = z.array(z.string()).readonly();

/** The flags that chose a run's cases and robots, with paths from the folder in which it was started. */
const selection = z.object({
  suites: names,
  scenes: names,
  cases: names,
  tags: names,
  limit: z.int().optional(),
  sample: z.int().optional(),
  /** By each robot's name. */
  robots: z.record(z.string(), z.string()),
});

const runSettings = z.object({
  seeds: z.array(seed).readonly(),
  trace: z.boolean(),
  baselines: z.boolean(),
  blind: z.boolean().optional(),
  shard: z.object({ index: z.int().min(1), count: z.int().min(1) }).optional(),
  ros: rosSchema.optional(),
  lcm: lcmSchema.optional(),
  dimsim: dimsimSchema.optional(),
  api: z.enum(APIS).optional(),
  readout: z.enum(READOUTS).optional(),
  baseUrl: z.string().optional(),
  /** The name of the variable that holds the key. */
  apiKeyEnv: z.string().optional(),
  imageForm: z.enum(IMAGE_FORMS).optional(),
  usdPerMillionInput: z.number().min(0).optional(),
  usdPerMillionOutput: z.number().min(0).optional(),
  usdPerMillionCachedInput: z.number().min(0).optional(),
  /** The entries of the models file that the run uses. */
  namedModels: z.record(z.string(), modelSettingsSchema).optional(),
  /** A list is a sweep, and each arm then has its own value. */
  latency: z.union([latency, z.array(latency).min(1).readonly()]).optional(),
  robots: z.record(z.string(), robotSchema).optional(),
  camera: frameSizeSchema.optional(),
  margin: z.number().min(0).optional(),
  /** In order of time. */
  instructions: z.array(z.object({ atS: z.number(), text: z.string() })).readonly().optional(),
});

/**
 * The plan of a run.
 *
 * @reference run.json
 */
export const manifestSchema = z.object({
  /** {@link RUN_FORMAT}. */
  format: z.literal(RUN_FORMAT),
  /** When the run began. */
  createdAt: z.string(),
  /** Of naveval and what it runs on. */
  versions: z.record(z.string(), z.string()),
  /** The revision of naveval's own checkout. */
  gitRevision: z.string().nullable(),
  /** A hash of naveval's source, which an installed copy has too. */
  codeHash: z.string().optional(),
  /** The revision of the user's own repository. */
  projectRevision: z.string().nullable().optional(),
  // Loose, so that an option which only `evaluate()` reads needs no entry here.
  /** The options that shape results or files, and the caps that it was last given. */
  options: runSettings.loose() as z.ZodType<RunSettings>,
  /** The flags that chose its cases and robots. Absent if a script gave a suite or a scene as data. */
  selection: selection.optional(),
  /**
   * What each `hf:` model had loaded when it first answered: its `revision`, scoring `method`, `dtype` and `device`. A
   * resume and `merge` refuse a change to any but the device.
   */
  weights: z.record(z.string(), weightsSchema).optional(),
  /** The parameters that each chat model's server refused, and what is sent in their place. */
  parameterChanges: parameterChangesSchema.optional(),
  /** The instructions that were typed into the live page, in order. */
  liveInstructions: z.array(liveInstruction).readonly().optional(),
  /** Why the last command that drove it ended early. */
  stopped: z.string().optional(),
  importWarnings: z.array(importWarning).readonly().optional(),
  agentFiles: z.array(agentFile).readonly().optional(),
  /** The user's own tasks. */
  tasks: z.array(taskEntrySchema).readonly().optional(),
  /** The rows of the leaderboard. */
  arms: z.array(arm).readonly(),
  /** Each scene's id, hash and cases. */
  scenes: z.array(sceneEntry).readonly(),
  /** Every planned episode's `arm`, `scene`, `case` and `seed`. */
  episodes: z.array(z.object({ arm: armName, scene: z.string(), case: z.string(), seed })).readonly(),
}).superRefine(({ arms, scenes, episodes }, context) => {
  const armNames = new Set(arms.map(({ name }) => name));
  const cases = new Map(scenes.map(({ id, cases }) => [id, new Set(cases)]));
  const stray = episodes.findIndex((key) => !armNames.has(key.arm) || !cases.get(key.scene)?.has(key.case));
  if (stray >= 0) {
    context.addIssue({ code: "custom", path: ["episodes", stray], message: "must name a listed arm and case" });
  }
});

/** What a run knows of the file of a user's agent. */
export type AgentFile = Readonly<z.infer<typeof agentFile>>;
export type SceneEntry = Readonly<z.infer<typeof sceneEntry>>;
/** Something that was repaired, left out or doubted when another tool's scene or drive was read. */
export type ImportWarning = Readonly<z.infer<typeof importWarning>>;
/** The contents of `run.json`. */
export type Manifest = Readonly<z.infer<typeof manifestSchema>>;

/** The options that shape results or files. */
export interface RunSettings extends Readonly<z.infer<typeof runSettings>> {
  /** With no `baseUrl`, the host that the environment picked. */
  readonly defaultHost?: string;
}

/** Equal for scenes whose scores compare. A scene that has only gained rooms and items is the same for reach cases. */
export function comparableHash({ sha256, reachSha256 }: Pick<SceneEntry, "sha256" | "reachSha256">): string {
  return reachSha256 ?? sha256;
}

/** Every episode of some arms, in the order that results have. A shard has every arm's episode of a case and seed. */
export function planEpisodes(
  arms: readonly Arm[],
  scenes: readonly SceneEntry[],
  { seeds, robots, shard = { index: 1, count: 1 } }: Pick<RunSettings, "seeds" | "shard" | "robots">,
): EpisodeKey[] {
  const trials = scenes.flatMap(({ id: scene, cases }) =>
    cases.flatMap((id) => seeds.map((seed) => ({ scene, case: id, seed })))
  )
    .filter((_, i) => i % shard.count === shard.index - 1);
  const entries = new Map(scenes.map((entry) => [entry.id, entry]));
  return arms.flatMap((arm) => {
    const robot = robotNameOf(arm, { robots })!;
    const drives = (entry: SceneEntry, id: string): boolean =>
      !entry.leftOut?.[robot]?.includes(id) && (arm.tasks?.includes(taskOfCase(entry, id)) ?? true);
    return trials.filter((trial) => drives(entries.get(trial.scene)!, trial.case))
      .map((trial) => ({ arm: arm.name, ...trial }));
  });
}

function taskOfCase({ tasks = {} }: SceneEntry, id: string): string {
  return Object.hasOwn(tasks, id) ? tasks[id] : DEFAULT_TASK;
}

/** A scene entry's `tasks`, for its cases. */
export function caseTasks(cases: readonly Case[]): SceneEntry["tasks"] {
  const others = cases.map((one) => [one.id, taskNameOf(one)]).filter(([, task]) => task !== DEFAULT_TASK);
  return others.length > 0 ? Object.fromEntries(others) : undefined;
}

/** The tasks that a run's cases set, with the bundled ones first. */
export function tasksOf(scenes: readonly SceneEntry[]): string[] {
  const used = new Set(scenes.flatMap((entry) => entry.cases.map((id) => taskOfCase(entry, id))));
  return [...new Set([...BUNDLED_TASKS, ...[...used].sort()])].filter((task) => used.has(task));
}

/** The manifest with one arm, scene or episode to a line. */
export function manifestText(manifest: Manifest): string {
  const lines = Object.entries(manifest).filter(([, value]) => value !== undefined).map(([key, value]) => {
    const items = Array.isArray(value) && value.map((item) => `    ${JSON.stringify(item)}`).join(",\n");
    return `  "${key}": ${items ? `[\n${items}\n  ]` : JSON.stringify(value)}`;
  });
  return `{\n${lines.join(",\n")}\n}\n`;
}
