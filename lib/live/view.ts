import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Sending } from "../agent_host/mod.ts";
import { type Disc, distanceM, type Point, type Pose, round, toTuple } from "../geometry/mod.ts";
import { gradeLooseRecording, type Result } from "../grade/mod.ts";
import { messageOf } from "../input/mod.ts";
import { instructionText, type ModelRequest } from "../model/mod.ts";
import {
  type Arm,
  type Decision,
  type EpisodeKey,
  episodePath,
  instructionAt,
  isExternal,
  type Recording,
  type RunFolder,
} from "../recording/mod.ts";
import { incompleteOf } from "../report/mod.ts";
import { cameraPlan, settingOf } from "../report/page/camera_data.ts";
import { decisionView } from "../report/page/episode_data.ts";
import { casePlan, taskFloor } from "../report/pictures/plan_data.ts";
import { measuresText } from "../report/tables/measures.ts";
import { printedNames } from "../report/tables/names.ts";
import type { DecisionView, Evidence } from "../report/web/report_types.ts";
import type { Observation, Task } from "../task/mod.ts";
import { believedPose, observationView } from "./observation.ts";
import { Playback } from "./playback.ts";
import { LiveServer } from "./server.ts";
import { WatchedConversation } from "./watched_conversation.ts";
import { WatchedSearch } from "./watched_search.ts";
import { WatchedPictures } from "./watched_pictures.ts";
import type { ControlChanges, EndedEpisode } from "./web/live_types.ts";

interface WorldSnapshot {
  readonly timeS: number;
  readonly pose: Pose;
  readonly sensedPose?: Pose;
  readonly movers: readonly Disc[];
}

export interface LiveOptions {
  readonly speed: number;
  readonly onListen?: (url: string) => void;
  readonly onPause?: (isPaused: boolean) => void;
}

/** The episode that is on show. */
interface Watched {
  readonly key: EpisodeKey;
  readonly title: string;
  readonly task: Task;
  readonly isExternal: boolean;
  readonly trail: Point[];
  readonly search?: WatchedSearch;
  readonly pictures: WatchedPictures;
  readonly conversation: WatchedConversation;
  log: DecisionView[];
  now: WorldSnapshot;
  leg: number;
  /** The time of the latest call. */
  askedS?: number;
  /** The answered requests of the decision under way, by attempt. */
  readonly requests: Map<number, ModelRequest>;
  /** The latest observation, and where the robot really was. */
  observed?: { readonly observation: Observation; readonly pose: Pose; isShown: boolean };
}

const LOG_LENGTH = 11;
const MAX_ENDED = 50;
const FRAME_MS = 30;
const TRAIL_SPACING_M = 0.1;
/** The first episode waits this long for the page to be opened. */
const VIEWER_WAIT_MS = 10_000;
/** Puts an instruction after a request that has already gone, and before the next step. */
const JUST_AFTER_S = 1e-4;

function evidenceOf({ state, questions }: ModelRequest): Evidence {
  return { state, questions };
}

/** Shows a run as it goes, and passes on what the operator does. */
export class LiveView implements AsyncDisposable {
  readonly #run: RunFolder;
  readonly #options: LiveOptions;
  readonly #signal: AbortSignal | undefined;
  readonly #server: LiveServer;
  readonly #playback: Playback;
  #watched: Watched | undefined;
  #ended: EndedEpisode[] = [];
  #isWatchingOver = false;
  #shownMs = 0;
  #scored = 0;

  constructor(run: RunFolder, episodesLeft: number, options: LiveOptions, signal?: AbortSignal) {
    this.#run = run;
    this.#options = options;
    this.#signal = signal;
    this.#playback = new Playback(options.speed, signal);
    this.#server = new LiveServer((changes) => this.#change(changes));
    this.#server.publish({ runPath: run.path, controls: this.#playback.controls });
    this.#showScored(run.manifest.episodes.length - episodesLeft);
    options.onListen?.(this.#server.url);
  }

  get isPaused(): boolean {
    return this.#playback.isHolding;
  }

  /** A pause holds every call to a server, even during a skip. */
  get holdsCalls(): boolean {
    return this.#playback.controls.isPaused && !this.#isWatchingOver;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#server[Symbol.asyncDispose]();
  }

  async waitForViewer(): Promise<void> {
    await Promise.race([this.#server.firstViewer, sleep(VIEWER_WAIT_MS, 0, { signal: this.#signal }).catch(() => {})]);
  }

  begin(key: EpisodeKey, arm: Arm, task: Task, start: WorldSnapshot): void {
    const name = printedNames(this.#run.manifest.arms).get(key.arm);
    const shown = { title: `${name} on ${key.scene}/${key.case}, seed ${key.seed}`, isExternal: isExternal(arm) };
    this.#watched = {
      ...shown,
      key,
      task,
      requests: new Map(),
      trail: [[start.pose.x, start.pose.y]],
      search: task.items ? new WatchedSearch(task, start.pose) : undefined,
      pictures: new WatchedPictures(this.#run.episode(key)),
      conversation: new WatchedConversation(),
      log: [],
      now: start,
      leg: task.legAfter(0, toTuple(start.pose), toTuple(start.pose)),
    };
    this.#playback.rewind();
    const episode = {
      ...shown,
      floor: taskFloor(task),
      plan: casePlan(task),
      setting: settingOf(task.scene),
      camera: cameraPlan(task.scene, arm),
      asksModel: arm.model !== null,
    };
    // Sent together, or the end of the last search would give this one's item away.
    this.#server.publish({
      episode,
      controls: this.#playback.controls,
      observed: null,
      asked: [],
      pictures: [],
      moment: { timeS: start.timeS, leg: this.#watched.leg, pose: toTuple(start.pose), movers: [] },
      isOver: false,
      conversation: [],
      unanswered: [],
      sent: null,
      waiting: null,
      search: this.#watched.search?.progress ?? null,
    });
    this.#show();
  }

  /** Shows one step, then delays the simulation to match the playback speed. */
  async stepped(now: WorldSnapshot): Promise<void> {
    const watched = this.#watched!;
    const here: Point = [round(now.pose.x, 2), round(now.pose.y, 2)];
    watched.leg = watched.task.legAfter(watched.leg, toTuple(watched.now.pose), toTuple(now.pose));
    watched.now = now;
    watched.search?.visit(now.pose);
    if (distanceM(watched.trail.at(-1)!, here) > TRAIL_SPACING_M) watched.trail.push(here);
    if (performance.now() - this.#shownMs >= FRAME_MS) this.#show();
    if (!watched.isExternal) await this.#playback.pace(now.timeS);
    if (this.isPaused) this.#show();
  }

  observed(observation: Observation): void {
    const watched = this.#watched!;
    watched.observed = { observation, pose: watched.now.pose, isShown: false };
    if (watched.log.length === 0 || performance.now() - this.#shownMs >= FRAME_MS) this.#show();
  }

  asked({ instruction, isIgnored, added }: Sending): void {
    const watched = this.#watched!;
    watched.askedS = watched.now.timeS;
    this.#server.publish({ waiting: {}, sent: { instruction, isIgnored }, ...watched.conversation.sent(added) });
    this.#show();
  }

  answered(request: ModelRequest, attempt: number): void {
    this.#watched!.requests.set(attempt, request);
  }

  retrying(failure: string): void {
    this.#server.publish({ waiting: { failure } });
  }

  decided(decision: Decision, index: number, timeS: number): void {
    const watched = this.#watched!;
    const view = decisionView(decision, index, timeS, watched.task.scene.robot);
    watched.log = [view, ...watched.log].slice(0, LOG_LENGTH);
    watched.search?.decided(view);
    if (watched.askedS === undefined) return;
    const asked = (view.calls ?? []).filter(({ turn }) => !turn)
      .map((call) => ({ call, evidence: evidenceOf(watched.requests.get(call.attempt)!) }));
    const pictures = watched.pictures.add(view, watched.requests);
    watched.requests.clear();
    this.#server.publish({
      waiting: null,
      log: watched.log,
      ...asked.length > 0 && { asked },
      ...pictures && { pictures },
      ...watched.conversation.decided(view),
    });
  }

  async ended(recording: Recording): Promise<void> {
    const { title, task, search, conversation } = this.#watched!;
    search?.end();
    const result = gradeLooseRecording(task, recording);
    const { outcome, cause, driftM, durationS, message } = result;
    const measures = measuresText(result);
    this.#ended = [{ title, outcome, cause, driftM, durationS, message, measures }, ...this.#ended].slice(0, MAX_ENDED);
    this.#playback.endSkip();
    const { controls } = this.#playback;
    this.#server.publish({ ended: this.#ended, isOver: true, controls, ...conversation.ended(recording.end) });
    if (outcome !== "error") this.#showScored(this.#scored + 1);
    this.#show();
    await this.#playback.linger();
  }

  /** Is told of every episode's end. One that was watched is counted by its outcome instead. */
  countUnwatched(): void {
    if (this.#isWatchingOver) this.#showScored(this.#scored + 1);
  }

  endWatching(): void {
    this.#isWatchingOver = true;
    this.#server.publish({ isWatchingOver: true, waiting: null });
  }

  /** The server ends with the command, so the page is handed the report itself. */
  finish(results: readonly Result[], opening = ""): void {
    const { note, command } = incompleteOf(this.#run, results) ?? {};
    const text = opening + (note ?? "The run is over: every episode has a score.");
    const reportHtml = Deno.readTextFileSync(join(this.#run.path, "report.html"));
    this.#showScored(results.filter(({ success }) => success !== null).length);
    this.#server.publish({ ending: { text, command, isComplete: !note, reportHtml } });
  }

  /** `results` are given if a report could still be written. */
  fail(error: unknown, results?: readonly Result[]): void {
    if (results) return this.finish(results, "The run failed. ");
    const text = `The run failed. ${messageOf(error)}. Any finished episodes are kept in ${this.#run.path}`;
    this.#server.publish({ ending: { text, isComplete: false } });
  }

  #showScored(scored: number): void {
    this.#scored = scored;
    this.#server.publish({ progress: { scored, planned: this.#run.manifest.episodes.length } });
  }

  #show(): void {
    const { key, task, trail, search, log, observed, leg, now } = this.#watched!;
    const { timeS, pose, movers } = now;
    this.#server.publish({
      moment: {
        timeS,
        leg,
        pose: toTuple(pose),
        believedPose: observed && believedPose(observed.observation, now),
        movers: movers.map(({ x, y }) => [x, y]),
      },
      ...observed?.isShown === false && { observed: observationView(observed.observation, observed.pose, task) },
      instruction: instructionAt(this.#run.scheduleOf(key), timeS + JUST_AFTER_S),
      trail,
      search: search?.progress ?? null,
      log,
    });
    if (observed) observed.isShown = true;
    this.#shownMs = performance.now();
  }

  /** It goes into `run.json` at once, which is where episodes, a resume and the reports read it. */
  #instruct(text: string): void {
    const { manifest } = this.#run;
    const { key, now, askedS } = this.#watched ?? {};
    const atS = now ? now.timeS + (askedS === now.timeS ? JUST_AFTER_S : 0) : 0;
    const given = { episode: key ? episodePath(key) : null, atS, text };
    this.#run.update({ ...manifest, liveInstructions: [...manifest.liveInstructions ?? [], given] });
    this.#server.publish({ instruction: text });
  }

  #change({ instruction, ...changes }: ControlChanges): void {
    if (this.#isWatchingOver) throw new Error("The episodes to watch are over");
    const wasPaused = this.#playback.controls.isPaused;
    if (instruction !== undefined) this.#instruct(instructionText(instruction));
    this.#playback.change(changes);
    const { controls } = this.#playback;
    if (controls.isPaused !== wasPaused) this.#options.onPause?.(controls.isPaused);
    this.#server.publish({ controls });
  }
}
