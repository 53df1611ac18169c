import { gzipSync } from "node:zlib";
import type { PoseTuple } from "../../geometry/mod.ts";
import type { Result } from "../../grade/mod.ts";
import { canDifferFromTwin, isExternal, type RunFolder } from "../../recording/mod.ts";
import { casePlan, taskFloor } from "../pictures/plan_data.ts";
import type { CasePlan } from "../web/plan_types.ts";
import type { EpisodeView, Replay, SceneView } from "../web/report_types.ts";
import { cameraPlan, settingOf } from "./camera_data.ts";
import { episodeView, evidenceOf, pictureFiles, picturesOf } from "./episode_data.ts";

/** One case and seed that the page is to replay. */
export interface ReplayOrder {
  /** The id of its block. Its episodes' evidence has ids that start with it. */
  readonly id: string;
  readonly results: readonly Result[];
  /** For each episode, whether all its requests are wanted. */
  readonly wantsWhole: readonly boolean[];
  /** And whether all its pictures are. */
  readonly wantsPictures: readonly boolean[];
}

/** A block in two sizes. The page takes whichever fits. */
export interface Rationed {
  readonly id: string;
  readonly whole?: string;
  readonly near?: string;
}

export interface PackedReplay extends Pick<ReplayOrder, "id"> {
  readonly key: Pick<Result, "scene" | "case" | "seed">;
  readonly episodes: number;
  readonly floor: string;
  readonly replay: string;
  /** All of an episode's requests, and those round its wrong decision. */
  readonly evidence: readonly Rationed[];
  /** All of an episode's pictures, and the one that tells most. */
  readonly pictures: readonly Rationed[];
}

/** Data as the text of a block that the page opens only when it is needed. */
export function pack(data: unknown): string {
  return `"${gzipSync(JSON.stringify(data), { level: 3 }).toString("base64")}"`;
}

/** Packs replays of one scene. It reads the run folder alone, so any thread can do it. */
export function packReplays(run: RunFolder, orders: readonly ReplayOrder[]): PackedReplay[] {
  const { arm } = orders[0].results[0];
  const floors = new Map<string, string>();
  const plans = new Map<string, CasePlan>();
  return orders.map(({ id, results, wantsWhole, wantsPictures }) => {
    const evidence: Rationed[] = [];
    const pictures: Rationed[] = [];
    const [first] = results;
    const episodes = results.flatMap((result, i): EpisodeView[] => {
      const folder = run.episode(result);
      const task = run.taskOf(result);
      const { radiusM, footprint } = run.sceneOf(result).robot;
      const body = run.arm(result.arm).robot === undefined ? undefined : { radiusM, footprint: footprint ?? null };
      const camera = cameraPlan(run.sceneOf(result), run.arm(result.arm));
      const recording = folder.readRecording();
      if (!recording || result.requestAttempts === 0 || !run.manifest.options.trace) {
        return recording ? [{ ...episodeView(task, result, recording), body, camera }] : [];
      }
      const packed = (isWhole: boolean): string => pack(evidenceOf(result, recording, folder, isWhole));
      evidence.push({
        id: `${id}-${i}`,
        whole: wantsWhole[i] ? packed(true) : undefined,
        near: result.cause ? packed(false) : undefined,
      });
      const hasPictures = recording.decisions.some(({ calls }) => calls?.some((call) => pictureFiles(call)?.length));
      if (hasPictures) {
        const packed = (isWhole: boolean): string => pack(picturesOf(task, result, recording, folder, isWhole));
        pictures.push({ id: `${id}-${i}p`, whole: wantsPictures[i] ? packed(true) : undefined, near: packed(false) });
      }
      const isCompared = canDifferFromTwin(run.arm(result.arm));
      return [{
        ...episodeView(task, result, recording, isCompared ? folder.readShadows(recording) : []),
        lacksTwin: (isCompared && !folder.hasShadows) || undefined,
        body,
        camera,
        evidence: `${id}-${i}`,
        pictures: hasPictures ? `${id}-${i}p` : undefined,
      }];
    });
    // An external robot starts where it stands.
    const testCase = run.testCase(first);
    const start = run.manifest.arms.some(isExternal) && episodes[0]
      ? episodes[0].frames[0].slice(1) as unknown as PoseTuple
      : testCase.start;
    const task = run.taskOf({ ...first, arm }, start);
    const replay: Replay = {
      plan: plans.getOrInsertComputed(`${first.case} ${start}`, () => casePlan(task)),
      episodes,
    };
    const sceneView = (): SceneView => ({ floor: taskFloor(task), setting: settingOf(task.scene) });
    return {
      id,
      key: { scene: first.scene, case: first.case, seed: first.seed },
      episodes: results.length,
      floor: floors.getOrInsertComputed(`${task.items !== undefined} ${task.mustBeSeen}`, () => pack(sceneView())),
      replay: pack(replay),
      evidence,
      pictures,
    };
  });
}
