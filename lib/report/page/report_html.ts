import { gzipSync } from "node:zlib";
import type { Grades, Result } from "../../grade/mod.ts";
import type { RunFolder } from "../../recording/mod.ts";
import { count } from "../format.ts";
import { casePlan, floorPlan } from "../plan_data.ts";
import type { CasePlan } from "../web/plan_types.ts";
import type { CaseRow, EpisodeView, Replay } from "../web/report_types.ts";
import { episodeView, evidenceOf } from "./episode_data.ts";
import { pageHtml } from "./html.ts";
import { caseRows, reportIndex } from "./index_data.ts";

const MAX_GRID_EPISODES = 60_000;
const MAX_REPLAYS = 1_200;
/** Reading and packing requests is what takes the time, so they are rationed by number as well as by size. */
const MAX_WHOLE_REQUESTS = 8_000;
const MAX_EVIDENCE_BYTES = 8e6;
const MAX_BLOCK_BYTES = 15e6;

/** Packed data that the page opens only when it is needed. */
class Blocks {
  readonly texts = new Map<string, string>();
  bytes = 0;

  /** Undefined if it does not fit. */
  add(data: unknown, roomBytes = MAX_BLOCK_BYTES - this.bytes): string | undefined {
    const text = `"${gzipSync(JSON.stringify(data), { level: 3 }).toString("base64")}"`, id = `b${this.texts.size}`;
    if (text.length > roomBytes) return undefined;
    this.texts.set(id, text);
    this.bytes += text.length;
    return id;
  }
}

/** The first items whose sizes fit a budget. */
function within<T>(items: readonly T[], budget: number, size: (item: T) => number): T[] {
  let left = budget;
  return items.filter((item, i) => (left -= size(item)) >= 0 || i === 0);
}

/** A model's failures matter most, then those of any arm that was asked for. */
function interestOf(run: RunFolder, { arm, success, model }: Result): number {
  const { isRequested, isBaseline } = run.arm(arm);
  return (success === false ? 4 : 0) * Number(isRequested) * (isBaseline ? 1 : 2) +
    (model !== null && model !== "scripted" ? 2 : 0);
}

class Packer {
  readonly blocks = new Blocks();
  replayed = 0;
  rationed = 0;
  readonly #run: RunFolder;
  readonly #whole: ReadonlySet<Result>;
  readonly #floors = new Map<string, string | undefined>();
  #plan: { readonly row: CaseRow; readonly plan: CasePlan } | undefined;
  #evidenceBytes = 0;

  constructor(run: RunFolder, whole: ReadonlySet<Result>) {
    this.#run = run;
    this.#whole = whole;
  }

  pack(row: CaseRow, trial: readonly Result[]): void {
    const run = this.#run, scene = run.scene(row.scene);
    row.floor = this.#floors.getOrInsertComputed(row.scene, () => this.blocks.add(floorPlan(scene)));
    if (!row.floor) return;
    if (this.#plan?.row !== row) this.#plan = { row, plan: casePlan(scene, run.task(trial[0])) };
    const replay: Replay = { plan: this.#plan.plan, episodes: trial.flatMap((result) => this.#episode(result) ?? []) };
    const id = this.blocks.add(replay);
    if (!id) return;
    row.replays[trial[0].seed] = id;
    this.replayed += trial.length;
  }

  #episode(result: Result): EpisodeView | undefined {
    const folder = this.#run.episode(result), recording = folder.readRecording(), { blocks } = this;
    if (!recording || result.requestAttempts === 0 || !this.#run.manifest.options.trace) {
      return recording && episodeView(result, recording);
    }
    const before = blocks.bytes,
      add = (isWhole: boolean, roomBytes: number): string | undefined =>
        blocks.add(evidenceOf(result, recording, folder, isWhole), Math.min(roomBytes, MAX_BLOCK_BYTES - before));
    // A quarter of the room is kept for the wrong decisions of later episodes.
    const whole = this.#whole.has(result) ? add(true, 0.75 * MAX_EVIDENCE_BYTES - this.#evidenceBytes) : undefined;
    const evidence = whole ?? (result.cause ? add(false, MAX_EVIDENCE_BYTES - this.#evidenceBytes) : undefined);
    this.rationed += Number(!whole);
    this.#evidenceBytes += blocks.bytes - before;
    return { ...episodeView(result, recording), evidence };
  }
}

/** The whole report as one page of under 20 MB. What does not fit is left out, least telling first, and the page says so. */
export function reportHtml(run: RunFolder, grades: Grades): string {
  const { results, summary } = grades, allRows = caseRows(summary.arms.map(({ name }) => name), results);
  const rows = within(allRows, MAX_GRID_EPISODES, ({ marks }) => marks.flat().length);
  const rowOf = new Map(rows.map((row) => [`${row.scene}/${row.id}`, row]));
  const listed = results.filter((result) => rowOf.has(`${result.scene}/${result.case}`));
  const trials = [...Map.groupBy(listed, (result) => `${result.scene}/${result.case}/${result.seed}`).values()];
  const interest = new Map(trials.map((trial) => [trial, Math.max(...trial.map((result) => interestOf(run, result)))]));
  const chosen = new Set(
    within(trials.toSorted((a, b) => interest.get(b)! - interest.get(a)!), MAX_REPLAYS, ({ length }) => length),
  );
  const byInterest = [...chosen].flat().sort((a, b) => interestOf(run, b) - interestOf(run, a));
  const packer = new Packer(
    run,
    new Set(within(byInterest, MAX_WHOLE_REQUESTS, ({ requestAttempts }) => requestAttempts)),
  );
  for (const trial of trials) {
    if (chosen.has(trial)) packer.pack(rowOf.get(`${trial[0].scene}/${trial[0].case}`)!, trial);
  }
  const omissions = [
    rows.length < allRows.length && `The grid has the first ${rows.length} of ${count(allRows.length, "case")}.`,
    packer.replayed < results.length &&
    `Replays are left out for ${results.length - packer.replayed} of ${count(results.length, "episode")}.`,
    packer.rationed > 0 &&
    `For ${count(packer.rationed, "episode")}, requests are left out except round the decision that went wrong.`,
  ].filter((omission) => omission !== false);
  const index = JSON.stringify(reportIndex(run.manifest, grades, rows, omissions));
  return pageHtml("naveval report", "report_app.ts", new Map([["index", index], ...packer.blocks.texts]));
}
