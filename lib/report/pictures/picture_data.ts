import { caseKey, type Result } from "../../grade/mod.ts";
import { pickName, quote, refuse } from "../../input/mod.ts";
import type { EpisodeFolder, RunFolder, Step } from "../../recording/mod.ts";
import type { Robot, Scene } from "../../scene/mod.ts";
import { chanceShares, decisionView, legStartsS } from "../page/episode_data.ts";
import { casePlan, taskFloor } from "./plan_data.ts";
import { looksOf } from "../page/looks.ts";
import { NO_LABELS } from "../tables/names.ts";
import { widenedTo } from "../web/plan.ts";
import type { ArmLook, CasePlan, FloorPlan, SearchProgress } from "../web/plan_types.ts";
import { picturesSentAt, type SentPicture } from "../web/sent_pictures.ts";

export interface Track {
  readonly result: Result;
  readonly robot: Robot;
  readonly look: ArmLook;
  /** Empty where the episode was not recorded. */
  readonly steps: readonly Step[];
  /** When each leg after the first began. */
  readonly legStartsS: readonly number[];
  /** The first that a searcher gave. */
  readonly chances: SearchProgress["chances"];
}

/** A picture that the viewer's model was sent. */
export interface AskedPicture extends SentPicture {
  /** The instructions of its first question; empty for a chat. */
  readonly question: string;
  /** The PNG, unless the run did not keep it. */
  readonly read: () => Uint8Array | undefined;
}

/** What a picture shows: every arm on one case and seed, or only the first where the goal must be seen. */
export interface PictureData {
  readonly name: string;
  readonly seed: number;
  readonly floor: FloorPlan;
  readonly plan: CasePlan;
  readonly tracks: readonly Track[];
  /** The arm whose view is shown: the first that has a score. */
  readonly viewer: Track;
  /** As that arm drove it. */
  readonly scene: Scene;
  readonly usesCamera: boolean;
  /** Empty unless the goal must be seen. */
  readonly pictures: readonly AskedPicture[];
  readonly endS: number;
}

function askedPictures(folder: EpisodeFolder, robot: Robot): AskedPicture[] {
  const { steps, decisions } = folder.readRecording()!;
  const views = decisions.map((decision, i) => decisionView(decision, i, steps[decision.step].timeS, robot));
  return picturesSentAt(views).map((picture) => {
    const call = decisions[picture.decision.index].calls!.find(({ attempt }) => attempt === picture.call.attempt)!;
    const instructions = Object.values(folder.readRequest(call)?.questions ?? {})[0]?.instructions;
    const question = typeof instructions === "string" ? instructions : "";
    return { ...picture, question, read: () => folder.readPicture(picture.file) };
  });
}

function ofCase(results: readonly Result[], typed: string): Result[] {
  const nameOf = (result: Result): string => typed.includes("/") ? caseKey(result) : result.case;
  const name = pickName("case to picture", typed, [...new Set(results.map(nameOf))]);
  const found = results.filter((result) => nameOf(result) === name);
  const names = [...new Set(found.map(caseKey))];
  if (names.length === 1) return found;
  refuse(`picture ${quote(typed)}`, `${names.length} scenes have such a case: name one, as in ${quote(names[0])}`);
}

/** The first arm's first failure, or else its longest route. Undefined if no episode has a score. */
export function pickSubject(
  run: RunFolder,
  results: readonly Result[],
  caseName?: string,
  labels = NO_LABELS,
): PictureData | undefined {
  const scored = (caseName === undefined ? results : ofCase(results, caseName)).filter((one) => one.success !== null);
  const arms = run.manifest.arms.map(({ name }) => name);
  const firstArm = arms.find((name) => scored.some(({ arm }) => arm === name));
  if (firstArm === undefined) return undefined;
  const own = scored.filter(({ arm }) => arm === firstArm);
  const key = own.find(({ success }) => !success) ?? own.reduce((a, b) => b.shortestM! > a.shortestM! ? b : a);
  const looks = looksOf(run.manifest.arms, labels);
  const { mustBeSeen } = run.taskOf(key);
  const tracks = (mustBeSeen ? [key] : results).filter((one) => caseKey(one) === caseKey(key) && one.seed === key.seed)
    .sort((a, b) => arms.indexOf(a.arm) - arms.indexOf(b.arm))
    .map((result) => {
      const { steps = [], decisions = [] } = run.episode(result).readRecording() ?? {};
      return {
        result,
        look: looks.get(result.arm)!,
        robot: run.sceneOf(result).robot,
        steps,
        legStartsS: legStartsS(run.taskOf(result), steps),
        chances: decisions.map(chanceShares).find(Boolean),
      };
    });
  const viewer = tracks.find(({ result }) => result === key)!;
  return {
    name: caseKey(key),
    seed: key.seed,
    floor: widenedTo(taskFloor(run.taskOf(key)), tracks.flatMap(({ steps }) => steps.map(({ pose }) => pose))),
    plan: casePlan(run.taskOf(key, viewer.steps[0].pose)),
    tracks,
    viewer,
    scene: run.sceneOf(key),
    usesCamera: run.arm(key.arm).usesCamera === true,
    pictures: mustBeSeen ? askedPictures(run.episode(key), viewer.robot) : [],
    endS: Math.max(...tracks.map(({ steps }) => steps.at(-1)?.timeS ?? 0)),
  };
}
