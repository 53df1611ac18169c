import { basename } from "node:path";
import { type Point, toPose, toTuple } from "../geometry/mod.ts";
import {
  anchorAt,
  checkFrame,
  mendDrive,
  openScene,
  readDrive,
  type ReadOptions,
  type RecordedDrive,
  recordingOf,
  speedWarnings,
  summarizeNames,
  withoutGaps,
  withSettledFrame,
} from "../importers/mod.ts";
import { pickName, quote, sha256 } from "../input/mod.ts";
import { type Arm, caseTasks, type Recording, RunFolder, sceneForArm, unscored } from "../recording/mod.ts";
import { type Case, reachHashOf, replaceCases, type Scene, sceneText } from "../scene/mod.ts";
import { type Task, taskOf } from "../task/mod.ts";
import { executeRun } from "./execute/execute.ts";
import { judged } from "./judge.ts";
import type { EvaluateOptions } from "./options/options.ts";
import { openHost, parseOptions, refuse, storedSettings } from "./options/settings.ts";
import { armName } from "./plan/arm_name.ts";
import { withBaselines } from "./plan/arms.ts";
import { plansOf } from "./plan/cases.ts";
import { newManifest } from "./plan/plan.ts";
import { loadTaskFiles } from "./plan/task_files.ts";
import { fitToTasks } from "./plan/tasks.ts";
import type { Evaluation } from "./regrade.ts";

/**
 * A drive that has not reached its goal is refused if it ends in a longer dropout, as it may have arrived unseen.
 *
 * @reference Recorded drives
 */
const MAX_LOST_END_S = 0.5;

/** Which drives to grade, and against what. */
export interface DriveImport
  extends ReadOptions, Pick<EvaluateOptions, "tasks" | "baselines" | "onProgress" | "onWarning" | "signal"> {
  readonly files: readonly string[];
  readonly scene: string;
  readonly out: string;
  readonly caseId?: string;
  /** Makes a case for the drives, in place of one of the scene's. */
  readonly goal?: { readonly point: Point; readonly arrivalM: number; readonly timeLimitS?: number };
  readonly anchor?: boolean;
  readonly name: string;
  readonly robots?: readonly string[];
  readonly onRead: (drive: RecordedDrive, recording: Recording) => void;
}

function pickCase(scene: Scene, { caseId, scene: source }: DriveImport): Case {
  const ids = scene.cases.map(({ id }) => id);
  if (caseId !== undefined) return scene.cases[ids.indexOf(pickName("case", caseId, ids))];
  if (ids.length === 1) return scene.cases[0];
  const choices = ids.length > 0 ? `, or one of its cases with --case: ${summarizeNames(ids)}` : "";
  return refuse(`${quote(source)} does not say where the drive was going: give --goal X,Y${choices}`);
}

function caseForGoal({ point, ...rules }: NonNullable<DriveImport["goal"]>, [first]: RecordedDrive["samples"]): Case {
  return {
    id: "goal",
    start: toTuple(first),
    goal: { point },
    ...rules,
    arrival: "declared",
    contact: "slide",
    tags: [],
  };
}

function checkStart({ file, samples: [{ x, y }] }: RecordedDrive, task: Task): void {
  const leftM = task.shortestM(x, y);
  if (leftM > 0 && leftM < Infinity) return;
  const problem = leftM === 0
    ? "that is already in the goal region"
    : "the scene has no way from there to the goal for its robot";
  refuse(`${quote(file)} starts at (${x.toFixed(2)}, ${y.toFixed(2)}), and ${problem}`);
}

function checkEnd({ file, lostEndS = 0 }: RecordedDrive, task: Task, { steps }: Recording): void {
  if (lostEndS <= MAX_LOST_END_S || task.isSolvedAt(steps.at(-1)!, task.legsAlong(steps).at(-1)!)) return;
  refuse(`${quote(file)} ends in a dropout of ${lostEndS.toFixed(1)} s, so whether the robot arrived is not known`);
}

/** Reads a drive, mends it and puts it in the scene's frame. `scene` has the robot that drove. */
async function driveInScene(file: string, scene: Scene, given: DriveImport, ownCase?: Case): Promise<RecordedDrive> {
  const start = ownCase && toPose(ownCase.start);
  const mended = mendDrive(await readDrive(file, given), scene.robot, { heading: given.heading, start });
  const placed = given.anchor && start
    ? anchorAt(mended, start)
    : withSettledFrame(mended, { start, goal: given.goal?.point });
  checkFrame(placed, scene);
  const drive = withoutGaps(placed, scene);
  return { ...drive, warnings: [...drive.warnings ?? [], ...speedWarnings(drive, scene.robot.maxSpeedMps)] };
}

/** Makes a graded run of drives that were recorded elsewhere. Each is a seed, and the baselines start where it did. */
export async function importDrives(given: DriveImport): Promise<Evaluation> {
  const { files, goal, name, out, robots, onProgress, onWarning, signal } = given;
  const settings = parseOptions({
    seeds: files.length,
    baselines: given.baselines,
    robots,
    onProgress,
    onWarning,
    signal,
  });
  await using host = openHost(settings);
  const opened = await openScene(given.scene);
  for (const warning of opened.warnings) onWarning?.(`${given.scene}: ${warning}`);
  const ownCase = goal ? undefined : pickCase(opened.scene, given);
  const { definitions, entries } = await loadTaskFiles(given.tasks ?? []);
  const tasks = entries.filter(({ name }) => name === ownCase?.task);
  if (tasks.length === 0 && entries.length > 0) refuse(`the case does not have the task ${quote(entries[0].name)}`);
  const drivenScene = sceneForArm(opened.scene, {}, settings);
  const importWarnings = opened.warnings.map((text) => ({ subject: `the scene ${opened.scene.id}`, text }));
  const drives: RecordedDrive[] = [];
  for (const [seed, file] of files.entries()) {
    const drive = await driveInScene(file, drivenScene, given, ownCase);
    for (const warning of drive.warnings ?? []) {
      onWarning?.(warning);
      // A report is shared, and has no need of this machine's folders.
      const text = warning.replaceAll(quote(file), () => quote(basename(file)));
      importWarnings.push({ subject: `${name}, seed ${seed}`, text });
    }
    drives.push(drive);
  }
  const scene = goal ? replaceCases(opened.scene, [caseForGoal(goal, drives[0].samples)]) : opened.scene;
  const testCase = ownCase ?? scene.cases[0];
  const plans = plansOf(scene, [testCase], definitions);
  const task = taskOf(sceneForArm(scene, {}, settings), testCase, { definitions, stored: plans?.[testCase.id] });
  const recordings = drives.map((drive) => {
    checkStart(drive, task);
    const recording = judged(task, recordingOf(drive));
    checkEnd(drive, task, recording);
    given.onRead(drive, recording);
    return recording;
  });
  const roles = { isRequested: true, isBaseline: false, isPrivileged: false };
  const arm: Arm = {
    name: armName(name, null, {}),
    agent: name,
    sourceHash: "",
    model: null,
    options: {},
    world: "recorded",
    ...roles,
  };
  const arms = given.baselines === false ? [arm] : await withBaselines([arm], host, settings.onWarning ?? (() => {}));
  const text = sceneText(scene);
  const entry = {
    id: scene.id,
    sha256: sha256(text),
    reachSha256: reachHashOf(scene),
    cases: [testCase.id],
    tasks: caseTasks([testCase]),
    plans,
  };
  const baselines = await fitToTasks(arms.slice(1), { scenes: [entry], tasks }, host);
  const manifest = newManifest(storedSettings(settings), [arm, ...baselines], [entry], importWarnings);
  using run = RunFolder.create(out, { ...manifest, ...tasks.length > 0 && { tasks } }, [text]);
  recordings.forEach((recording, seed) => {
    const folder = run.episode({ arm: arm.name, scene: scene.id, case: testCase.id, seed });
    folder.create();
    folder.recordingWriter().finish(recording);
  });
  const executed = await executeRun(run, host, { toDrive: unscored(run), needsShadows: () => false }, settings);
  for (const { seed } of executed.results.filter((one) => one.arm === arm.name && one.outcome === "timed_out")) {
    const limitS = task.timeLimitS(recordings[seed].steps[0].pose);
    const setting = goal ? "--time-limit" : `the case's "timeLimitS"`;
    onWarning?.(`${quote(files[seed])} overran its time limit of ${limitS.toFixed(1)} s: set another with ${setting}`);
  }
  return { dir: run.path, ...executed };
}
