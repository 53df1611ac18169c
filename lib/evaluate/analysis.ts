import { z } from "zod";
import type { PoseTuple } from "../geometry/mod.ts";
import {
  caseValues,
  cluster,
  type Estimate,
  gradeLooseRecording,
  gradeRun,
  meanEstimate,
  rateOf,
  type Result,
  withContacts,
} from "../grade/mod.ts";
import { badInput, pickName, quote, refuse, validate } from "../input/mod.ts";
import { type EpisodeKey, parseObjects, readObjects, RunFolder, type Step, toRecording } from "../recording/mod.ts";
import type { Scene, SceneSource } from "../scene/mod.ts";
import { taskOf } from "../task/mod.ts";
import { judged } from "./judge.ts";
import type { EvaluateOptions } from "./options/options.ts";
import { parseOptions } from "./options/settings.ts";
import { openSource } from "./plan/suites.ts";
import { loadTaskFiles } from "./plan/task_files.ts";

/** Where the robot was at one moment. */
export interface PoseSample {
  /** On any clock. */
  readonly timeS: number;
  /** `[x, y, yawRad]`, in the scene's frame. */
  readonly pose: PoseTuple;
}

/** A scored episode of a run. */
export interface Episode {
  /** Its row of the results. */
  readonly result: Result;
  /** The run's own copy of its scene. */
  readonly scene: Scene;
  /** Each step, with the `[forwardMps, leftMps, turnRadps]` that led to it and the id of what it touched. */
  readonly steps: readonly (PoseSample & { readonly command: PoseTuple; readonly contact?: string })[];
}

function readRows(recording: unknown): [rows: Iterable<unknown>, source: string] {
  if (typeof recording !== "string") {
    const rows = validate(z.array(z.looseObject({})), recording, "grade the recording");
    return [rows.map((row) => ({ type: "step", ...row })), "the recording"];
  }
  if (recording.trimStart().startsWith("{")) return [parseObjects(recording, "the recording"), "the recording"];
  return [readObjects(recording), recording];
}

/**
 * Grades one drive, with no run folder, as in `await gradeRecording("lab.json", "point_9", poses)`. Each pose is
 * `{timeS, pose: [x, y, yawRad]}`, or `poses` is the path of a `recording.jsonl`. The drive starts at its first pose
 * and finishes at its last. Contact, time and arrival are worked out from the poses and the scene.
 *
 * @param scene A scene file in any format that naveval reads, or scene data.
 * @param caseId The case that gives the goal and the rules. The drive starts at its own first pose.
 * @param recording A list of poses, or the path or text of a `recording.jsonl`.
 * @param options The file of the case's task, if it is your own. Its referee and measures are run over the poses.
 * @reference Analysis
 */
export async function gradeRecording(
  scene: SceneSource,
  caseId: string,
  recording: string | readonly PoseSample[],
  options: Pick<EvaluateOptions, "tasks"> = {},
): Promise<Result> {
  const { definitions } = await loadTaskFiles(parseOptions(options).tasks);
  const { scene: opened } = await openSource(scene, { name: "gradeRecording", folder: "." }, 1);
  const id = pickName("case", String(caseId), opened.cases.map(({ id }) => id));
  const task = taskOf(opened, opened.cases.find((one) => one.id === id)!, { definitions });
  const drive = toRecording(...readRows(recording));
  const [x, y] = drive.steps[0].pose;
  const action = "grade the recording";
  if (task.legs.every((leg) => leg.contains(x, y))) refuse(action, "it must start outside the goal region");
  if (drive.steps.at(-1)!.timeS === 0) refuse(action, "it must take some time");
  return gradeLooseRecording(task, judged(task, drive));
}

/** The scored episodes of a run, in the order of its results. Steps are read when asked for, to save memory. */
export function readEpisodes(dir: string): Episode[] {
  const run = RunFolder.open(dir);
  const stepsOf = (key: EpisodeKey): Step[] =>
    withContacts(run.taskOf(key).scene, run.episode(key).readRecording()!.steps);
  let latest: Pick<Episode, "result" | "steps"> | undefined;
  return gradeRun(run).results.filter(({ success }) => success !== null).map((result) => ({
    result,
    get scene(): Scene {
      return run.sceneOf(result);
    },
    get steps(): Episode["steps"] {
      if (latest?.result !== result) latest = { result, steps: stepsOf(result) };
      return latest.steps;
    },
  }));
}

/**
 * The mean of any number over some episodes, with its 95% interval by the leaderboard's rule. Seeds are averaged within
 * each case. Booleans are treated as success is.
 *
 * @param measure Its null leaves an episode out.
 * @returns Null if no episode has a value.
 */
export function estimate(
  episodes: Iterable<Episode>,
  measure: (episode: Episode) => number | boolean | null,
): Estimate | null {
  const rows = Array.from(episodes, (episode) => {
    const value = measure(episode) ?? null;
    if (value === null || typeof value === "boolean" || Number.isFinite(value)) return { ...episode.result, value };
    const problem = `the measure must give a finite number, a boolean or null: got ${quote(value)}`;
    throw badInput(new TypeError(`Cannot estimate ${quote(episode.result.episode)} as ${problem}`));
  });
  const values = caseValues(rows, ({ value }) => value);
  if (values.length === 0) return null;
  const isRate = rows.every(({ value }) => typeof value !== "number");
  return isRate ? rateOf(values) : meanEstimate(cluster(values), -Infinity, Infinity);
}
