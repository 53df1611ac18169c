import { type Explanation, readExplanation } from "../../explain/findings/mod.ts";
import { caseKey, type Grades, leadMetricOf, type Result, type Summary } from "../../grade/mod.ts";
import { usesServer } from "../../model/mod.ts";
import { episodePath, type RunFolder } from "../../recording/mod.ts";
import { subjectsOf } from "../tables/conclusions.ts";
import { count } from "../tables/format.ts";
import { incompleteOf } from "../tables/incomplete.ts";
import { type Labels, NO_LABELS } from "../tables/names.ts";
import type { CaseRow } from "../web/report_types.ts";
import { pageHtml, REPORT_BUNDLE } from "./html.ts";
import { caseRows, reportIndex } from "./index_data.ts";
import { pack, type PackedReplay, type Rationed, type ReplayOrder } from "./replays.ts";

/** Packs replays, on whatever threads there are, and gives back in any order those that it had time for. */
export type Packer = (orders: readonly ReplayOrder[]) => Promise<PackedReplay[]>;

export interface ReportOptions {
  /** Those that must be in the page, each as `SCENE/CASE/SEED`. */
  readonly replays?: readonly string[];
  /** Only for the page, since `replay` checks the other files against the recordings. */
  readonly labels?: Labels;
  /** Leaves out what holds only on this machine: why the run stopped, and the command that carries it on. */
  readonly isPublished?: boolean;
}

/** These limits keep the page under 20 MB, at the price of what a large run can show. */
const MAX_GRID_EPISODES = 60_000;
const MAX_REPLAYS = 1_200;
/**
 * The report replays this many seeds of a case, the most telling first. `report --replay` adds any other.
 *
 * @reference Reports
 */
const MAX_SEEDS_OF_A_CASE = 25;
/** What the replay of a search counts for, as it is thinned. */
const SEARCH_SHARE = 0.5;
/** Reading and packing requests is what takes the time, so they are rationed by number as well as by size. */
const MAX_WHOLE_REQUESTS = 8_000;
const MAX_WHOLE_BYTES = 5e6;
const MAX_NEAR_BYTES = 2e6;
const MAX_REPLAY_BYTES = 8e6;
/** Pictures that do not fit are loaded from the run folder. Episodes have all theirs while there is room, and then one. */
const MAX_WHOLE_PICTURE_BYTES = 5e6;
/** Beyond this, they get only the room that replays and requests leave. */
const OWN_WHOLE_PICTURE_BYTES = 1.5e6;
/** Packed, a picture takes about this many times its file's size. */
const PACKED_PER_PNG = 1.4;
const MAX_NEAR_PICTURE_BYTES = 1.5e6;

/** The items that come before a budget runs out, and at least the first. */
function within<T>(items: readonly T[], budget: number, size: (item: T) => number): T[] {
  let left = budget;
  return items.filter((item, i) => {
    left -= size(item);
    return left >= 0 || i === 0;
  });
}

/** A case and seed, as `report --replay` names it. */
export function replayName(key: Pick<Result, "scene" | "case" | "seed">): string {
  return `${caseKey(key)}/${key.seed}`;
}

/** What was asked for and the examples of `explain` matter most, then a model's failures, then those of any arm that was asked for. */
function interestOf(run: RunFolder, examples: ReadonlySet<string>, { arm, success, model, episode }: Result): number {
  if (examples.has(episode)) return 16;
  const { isRequested, isBaseline } = run.arm(arm);
  const serverInterest = usesServer({ model }) ? 2 : 0;
  if (success !== false || !isRequested) return serverInterest;
  return serverInterest + (isBaseline ? 4 : 8);
}

/** The episodes whose pictures all fit. One that has too many leaves the room to those after it. */
function withRoomForPictures(run: RunFolder, results: Iterable<Result>): Set<Result> {
  const pictured = new Set<Result>();
  let leftBytes = MAX_WHOLE_PICTURE_BYTES;
  for (const result of results) {
    const bytes = result.requestAttempts > 0 ? PACKED_PER_PNG * run.episode(result).pictureBytes : 0;
    if (bytes > leftBytes) continue;
    leftBytes -= bytes;
    pictured.add(result);
  }
  return pictured;
}

/** A failure of the commonest kind, by the best of the run's own arms that has one, or else the best's lowest SPL. */
function tellingEpisode(summary: Summary, results: readonly Result[]): Result | undefined {
  const subjects = subjectsOf(summary);
  const subject = subjects.find(({ causes }) => Object.keys(causes).length > 0) ?? subjects.at(0);
  const own = results.filter(({ arm, success }) => arm === subject?.name && success !== null);
  const [commonest] = Object.keys(subject?.causes ?? {});
  const failures = own.filter(({ cause }) => cause === commonest);
  // A robot that never left its start shows little.
  return failures.sort((a, b) => b.pathM! - a.pathM!)[0] ?? own.sort((a, b) => a.spl! - b.spl!)[0];
}

/** The replays to make, the most telling first. */
function chooseReplays(
  run: RunFolder,
  results: readonly Result[],
  explanation: Explanation | undefined,
  wanted: readonly string[],
): ReplayOrder[] {
  const examples = new Set(
    explanation?.arms.flatMap(({ name, findings }) =>
      findings.map(({ example }) => episodePath({ arm: name, ...example }))
    ),
  );
  for (const result of results) if (wanted.includes(replayName(result))) examples.add(result.episode);
  const byInterestOfSeed = [...Map.groupBy(results, replayName).values()]
    .map((trial) => ({ trial, interest: Math.max(...trial.map((result) => interestOf(run, examples, result))) }))
    .sort((a, b) => b.interest - a.interest).map(({ trial }) => trial);
  const ofEachCase = Map.groupBy(byInterestOfSeed, ([result]) => caseKey(result)).values();
  const firstSeeds = new Set(ofEachCase.flatMap((own) => own.slice(0, MAX_SEEDS_OF_A_CASE)));
  const trials = byInterestOfSeed
    .filter((trial) => firstSeeds.has(trial) || trial.some(({ episode }) => examples.has(episode)));
  const chosen = within(
    trials,
    MAX_REPLAYS,
    (trial) => trial.length * (leadMetricOf(trial) === "spl" ? SEARCH_SHARE : 1),
  );
  const byInterest = chosen.flat().sort((a, b) => interestOf(run, examples, b) - interestOf(run, examples, a));
  const whole = new Set(within(byInterest, MAX_WHOLE_REQUESTS, ({ requestAttempts }) => requestAttempts));
  const pictured = withRoomForPictures(run, whole);
  return chosen.map((trial, i) => ({
    id: `r${i}`,
    results: trial,
    wantsWhole: trial.map((result) => whole.has(result)),
    wantsPictures: trial.map((result) => pictured.has(result)),
  }));
}

/** Groups the replays by scene, since `packReplays` takes one scene at a time. */
export function replayBatches(orders: readonly ReplayOrder[]): ReplayOrder[][] {
  return [...Map.groupBy(orders, ({ results }) => results[0].scene).values()];
}

/** Takes packed replays while they fit, and links their rows to them. */
function fit(
  packed: readonly PackedReplay[],
  rowOf: ReadonlyMap<string, CaseRow>,
): { blocks: Map<string, string>; replayed: number; rationed: number; linked: number } {
  const blocks = new Map<string, string>();
  const floors = new Map<string, string>();
  const nothing = pack({});
  const room = {
    replay: MAX_REPLAY_BYTES,
    whole: MAX_WHOLE_BYTES,
    near: MAX_NEAR_BYTES,
    wholePictures: OWN_WHOLE_PICTURE_BYTES,
    nearPictures: MAX_NEAR_PICTURE_BYTES,
  };
  const takes = (budget: keyof typeof room, bytes = Infinity): boolean => {
    if (bytes > room[budget]) return false;
    room[budget] -= bytes;
    return true;
  };
  const takesWhole = (
    { id, whole, near }: Rationed,
    wholeBudget: keyof typeof room,
    nearBudget: keyof typeof room,
  ): boolean => {
    const isWhole = takes(wholeBudget, whole?.length);
    if (isWhole) blocks.set(id, whole!);
    else blocks.set(id, takes(nearBudget, near?.length) ? near! : nothing);
    return isWhole;
  };
  let replayed = 0;
  let rationed = 0;
  const allPictures: Rationed[] = [];
  for (const { id, key, episodes, floor, replay, evidence, pictures } of packed) {
    if (!takes("replay", replay.length + (floors.has(floor) ? 0 : floor.length))) continue;
    const row = rowOf.get(caseKey(key))!;
    row.floor = floors.getOrInsert(floor, `f${floors.size}`);
    row.replays[key.seed] = id;
    blocks.set(row.floor, floor);
    blocks.set(id, replay);
    replayed += episodes;
    for (const block of evidence) if (!takesWhole(block, "whole", "near")) rationed++;
    allPictures.push(...pictures);
  }
  room.wholePictures += room.replay + room.whole + room.near;
  let linked = 0;
  for (const block of allPictures) if (!takesWhole(block, "wholePictures", "nearPictures")) linked++;
  return { blocks, replayed, rationed, linked };
}

/**
 * `report.html` is one file that uses no network. To stay under 20 MB, a large one leaves things out, and says so. It
 * keeps {@link MAX_GRID_EPISODES} episodes in its grid, {@link MAX_REPLAYS} replays starting with the requested arms'
 * failures, and {@link MAX_WHOLE_REQUESTS} requests, beyond which only those around the decision that went wrong. Long
 * replays are thinned. `report --replay` puts a replay in. Pictures that do not fit show only while the page stays in
 * its run folder.
 *
 * The robot's view is drawn from the scene and a rounded pose, so for a real robot it is not what a camera saw.
 *
 * @reference Reports
 */
export async function reportHtml(
  run: RunFolder,
  grades: Grades,
  packer: Packer,
  { replays: wantedReplays = [], labels = NO_LABELS, isPublished = false }: ReportOptions = {},
): Promise<string> {
  const { results, summary } = grades;
  const allRows = caseRows(run, summary.arms.map(({ name }) => name), results);
  const rows = within(allRows, MAX_GRID_EPISODES, ({ marks }) => marks.flat().length);
  const rowOf = new Map(rows.map((row) => [caseKey({ scene: row.scene, case: row.id }), row]));
  const explanation = readExplanation(run, results);
  const listed = results.filter((result) => rowOf.has(caseKey(result)));
  const telling = tellingEpisode(summary, listed);
  const orders = chooseReplays(run, listed, explanation, [...wantedReplays, ...telling ? [replayName(telling)] : []]);
  const packed = new Map((await packer(orders)).map((replay) => [replay.id, replay]));
  const { blocks, replayed, rationed, linked } = fit(orders.flatMap(({ id }) => packed.get(id) ?? []), rowOf);
  const leftOut = (results.length - replayed).toLocaleString("en-US");
  const omissions = [
    rows.length < allRows.length && `The grid has the first ${rows.length} of ${count(allRows.length, "case")}.`,
    replayed < results.length &&
    `Replays are left out for ${leftOut} of ${count(results.length, "episode")}.`,
    rationed > 0 &&
    `For ${count(rationed, "episode")}, requests are left out except round the decision that went wrong.`,
    linked > 0 && `For ${count(linked, "episode")}, most pictures show only while this page is in its run folder.`,
  ].filter((omission) => omission !== false);
  const index = JSON.stringify({
    ...reportIndex(run.manifest, grades, rows, omissions, explanation, labels),
    preview: telling && { arm: telling.arm, scene: telling.scene, id: telling.case, seed: telling.seed },
    incomplete: isPublished ? undefined : incompleteOf(run, results),
  });
  return pageHtml(
    "naveval report",
    REPORT_BUNDLE,
    new Map([["index", index], ...blocks]),
  );
}
