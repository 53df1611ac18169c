import {
  type Arm,
  canDifferFromTwin,
  type EpisodeKey,
  liveInstructionsOf,
  type Recording,
  type RunFolder,
  type Shadow,
} from "../recording/mod.ts";
import { tagsOf } from "../scene/mod.ts";
import { type Task, taskNameOf, traitsOf } from "../task/mod.ts";
import { measureNamesOf, withMeasures } from "./measures.ts";
import { type AnswerTally, tallyAnswers } from "./metrics/answer_tally.ts";
import { answerPairs } from "./metrics/answers.ts";
import { type PlannedEpisode, type ScoredEpisode, scoreEpisode } from "./metrics/episode_facts.ts";
import { type Result, resultOf } from "./metrics/episode_metrics.ts";
import { spl } from "./metrics/scores.ts";
import { outcomeOf } from "./outcome.ts";
import { roundForOutput } from "./rounding.ts";
import { alignWithScene } from "./trajectory.ts";

/** An episode's result, and what only its arm's summary needs. */
export interface GradedEpisode {
  readonly result: Result;
  readonly answers?: AnswerTally;
  readonly warning?: string;
}

/** A twin that stands beside a model is tallied against itself, to show how much its answers vary. */
function answersOf(run: RunFolder, arm: Arm, { decisions, shadows }: ScoredEpisode): AnswerTally | undefined {
  if (canDifferFromTwin(arm)) return tallyAnswers(answerPairs(decisions, shadows));
  if (!run.manifest.arms.some(({ twin }) => twin === arm.name)) return undefined;
  return tallyAnswers(answerPairs(decisions, []).map((pair) => ({ ...pair, twin: pair.own })));
}

function startGroupOf({ name, scene, testCase }: Task): string | null {
  if (!traitsOf(name).sharesStarts) return null;
  const { start } = scene.cases.find(({ id }) => id === testCase.id) ?? testCase;
  return scene.cases.find((other) => taskNameOf(other) === name && other.start.join() === start.join())?.id ??
    testCase.id;
}

/** The facts of an episode, with the case's rules applied to its recording. */
function factsOf(
  task: Task,
  recording: Recording | undefined,
  readShadows: () => readonly Shadow[],
): Omit<PlannedEpisode, "key" | "arm" | "options"> {
  const trajectory = recording && alignWithScene(task, recording);
  const isScored = trajectory && trajectory.end.reason !== "error";
  return {
    taskName: task.name,
    startGroup: startGroupOf(task),
    request: task.request,
    tags: tagsOf(task.scene, task.testCase),
    trajectory,
    calls: recording?.decisions.flatMap(({ calls = [] }) => calls) ?? [],
    scored: isScored ? scoreEpisode(trajectory, readShadows()) : undefined,
  };
}

/** naveval 0.1 did not record the time that it excused on an external robot, so there the runner's clock stands. */
function withExcusedTime(recording: Recording, arm: Arm): Recording {
  if (arm.world !== "ros" || recording.end.excusedS !== undefined) return recording;
  return { ...recording, end: { ...recording.end, excusedS: Infinity } };
}

/** Grades an episode from the run folder alone. Given the recording that was just `written`, it does not read that back. */
export function gradeEpisode(run: RunFolder, key: EpisodeKey, written?: Recording): GradedEpisode {
  const arm = run.arm(key.arm);
  const folder = run.episode(key);
  const stored = written ?? folder.readRecording();
  const recording = stored && withExcusedTime(stored, arm);
  const liveInstructions = stored && liveInstructionsOf(stored, run.manifest.options.instructions);
  const facts = factsOf(run.taskOf(key), recording, () => folder.readShadows(stored!));
  const result = resultOf({ key, arm, options: run.manifest.options, ...facts, liveInstructions });
  return {
    result: withMeasures(result, measureNamesOf(run.manifest), roundForOutput(facts.scored?.end.measures)),
    warning: stored?.end.warning && `In ${arm.agent}, ${stored.end.warning}`,
    answers: facts.scored && answersOf(run, arm, facts.scored),
  };
}

/** Grades a recording that belongs to no run. */
export function gradeLooseRecording(task: Task, recording: Recording): Result {
  const name = "recording";
  const roles = { isRequested: true, isBaseline: false, isPrivileged: false };
  const result = resultOf({
    key: { arm: name, scene: task.scene.id, case: task.testCase.id, seed: 0 },
    arm: { name, agent: name, sourceHash: "", model: null, options: {}, ...roles },
    options: {},
    ...factsOf(task, recording, () => []),
  });
  const { measures = {} } = recording.end;
  return withMeasures(result, Object.keys(measures), roundForOutput(measures));
}

/** The two main scores of a recording, without the cost of the other metrics. */
export function scoresOf(task: Task, recording: Recording): { success: boolean; spl: number } {
  const trajectory = alignWithScene(task, recording);
  const success = outcomeOf(trajectory) === "arrived";
  return { success, spl: spl({ success, shortestM: trajectory.progress.leftM(0), pathM: trajectory.trail.lengthM }) };
}
