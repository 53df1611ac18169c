import { quote, refuse, sha256 } from "../input/mod.ts";
import { type Arm, comparableHash, latencyText, type Manifest } from "../recording/mod.ts";
import { isRateIn, measuresIn, valueIn } from "./measures.ts";
import { COMPARED_METRICS, type ComparedMetric, type Result } from "./metrics/episode_metrics.ts";
import { roundForOutput } from "./rounding.ts";
import type { GradedRun } from "./run.ts";
import { type SceneKind, sceneKindOf } from "./scene_kind.ts";
import { caseKey, type CaseValue, caseValues, clusteredBy } from "./statistics/cases.ts";
import { mean, present } from "./statistics/descriptive.ts";
import { type Difference, difference, type Scale } from "./statistics/paired.ts";
import {
  DEFAULT_MARGIN,
  judge,
  type JudgedDifference,
  type Judgement,
  leadMetricOf,
  type Pairing,
  type Verdict,
} from "./statistics/verdict.ts";
import { type AskedArm, canCompareAgreement, inheritedTwinNote, withOwnAgreement } from "./twin_agreement.ts";

/**
 * A change is a [difference](#comparisons), new less old.
 * @reference compare --json
 */
export interface Change extends Difference, Partial<Pick<JudgedDifference, "verdict" | "moreScenes">> {
  /** The old run's mean over the paired cases. */
  readonly old: number;
  /** The new run's. */
  readonly new: number;
}

/** A case's mean over its paired seeds, in each run. */
export interface CasePair {
  readonly scene: string;
  readonly case: string;
  readonly old: number;
  readonly new: number;
}

/**
 * Each of `arms` follows one arm across the two runs. It has a change in each of `success`, `cleanSuccess`, `spl`,
 * `reverseShare`, `leftShare`, `rightShare`, `meanClearanceM` and `meanSpeedMps`, or null where no case pairs up, and
 * these:
 * @reference compare --json
 */
export interface ArmChange extends Readonly<Record<ComparedMetric, Change | null>> {
  /** Its name in the old run. */
  readonly oldArm: string;
  /** Its name in the new. Arms pair by name, except that each run's only requested arm pairs with the other's. */
  readonly newArm: string;
  /** How many cases both runs scored. */
  readonly pairedCases: number;
  /** What the intervals treat as independent. */
  readonly clusteredBy: "scene" | "case";
  /** Episodes that both runs planned, and that each has no score for. */
  readonly unscored: { readonly old: number; readonly new: number };
  /** Whether the user asked for it in the new run. Only such an arm can fail the comparison. */
  readonly isRequested: boolean;
  /** The new run set against the old; `undecided` where no case pairs up. */
  readonly verdict: Verdict;
  /** The metric behind the verdict. */
  readonly verdictOn: Judgement["verdictOn"];
  /** Whether SPL is judged first, as it is in a search. */
  readonly isSearch?: true;
  /** It has its own verdict, which fails nothing. Null unless the two answer the same questions. */
  readonly twinAgreement: Change | null;
  /** Whether it nearly always arrives in both runs. */
  readonly isSaturated: boolean;
  /** Whether the verdict is `worse`. */
  readonly isDrop: boolean;
  /** Each measure of the runs' tasks, if they have any. None has a verdict, as its good direction is unknown. */
  readonly measures?: Readonly<Record<string, (Change & { readonly isRate: boolean }) | null>>;
  /** The cases whose success changed, as `{scene, case, old, new}`. */
  readonly flipped: readonly CasePair[];
}

/**
 * What `compare --json` prints. Both runs must have the same scenes and task files, and a case in common.
 * @reference compare --json
 */
export interface RunComparison {
  /** The format and its version. */
  readonly format: "naveval-comparison/1";
  /** `drop` if a requested arm is worse; otherwise `incomplete` if an episode that both planned has no score. */
  readonly verdict: "pass" | "drop" | "incomplete";
  /** The least difference in success or SPL that matters. */
  readonly margin: number;
  /** How many scenes each run has. */
  readonly scenes: number;
  /** The bundled family that they all belong to, or `other`. */
  readonly sceneKind: SceneKind;
  /** The arms that the runs share. */
  readonly arms: readonly ArmChange[];
  /** What else differs between the runs. */
  readonly notes: readonly string[];
}

/** An arm of the old run and its match in the new, with their results. */
interface MatchedArm {
  readonly before: AskedArm;
  readonly after: AskedArm;
  readonly old: readonly Result[];
  readonly next: readonly Result[];
}

/** What an episode must share with another to pair with it. */
type KeyOf = (result: Result) => string;

const ACTION = "compare the runs";

function checkScenes(old: Manifest, next: Manifest): void {
  const [before, after] = [old, next].map(({ scenes }) =>
    new Map(scenes.map((entry) => [entry.id, comparableHash(entry)]))
  );
  const id = [...before.keys(), ...after.keys()].find((id) => before.get(id) !== after.get(id));
  if (id === undefined) return;
  const how = !after.has(id) ? "is only in the old run" : !before.has(id) ? "is only in the new run" : "has changed";
  refuse(ACTION, `their scenes must be the same: ${quote(id)} ${how}`);
}

function checkTasks(old: Manifest, next: Manifest): void {
  const changed = old.tasks?.find(({ name, sourceHash }) =>
    next.tasks?.some((task) => task.name === name && task.sourceHash !== sourceHash)
  );
  if (changed) refuse(ACTION, `their tasks must be the same: the file of ${quote(changed.name)} has changed`);
}

function matchArms(old: Manifest, next: Manifest): [Arm, Arm][] {
  const [before, after] = [old, next].map(({ arms }) => arms.filter(({ isRequested }) => isRequested));
  const pairs = next.arms.flatMap((arm): [Arm, Arm][] => {
    const isSole = arm.isRequested && before.length === 1 && after.length === 1;
    const match = isSole ? before[0] : old.arms.find(({ name }) => name === arm.name);
    return match ? [[match, arm]] : [];
  });
  // Added baselines always match, and say nothing about what was asked for.
  if (pairs.some(([, { isRequested }]) => isRequested)) return pairs;
  const names = (arms: readonly Arm[]): string => quote(arms.map(({ name }) => name).join(", "));
  refuse(ACTION, `they must share an arm, or have been asked for one each: got ${names(before)} and ${names(after)}`);
}

function pairCases(
  old: readonly Result[],
  next: readonly Result[],
  measure: string,
  keyOf: KeyOf,
): CasePair[] {
  const values = (own: readonly Result[], others: readonly Result[]) => {
    const measured = new Set(others.filter((result) => valueIn(result, measure) !== null).map(keyOf));
    return caseValues(own, (result) => measured.has(keyOf(result)) ? valueIn(result, measure) : null);
  };
  const before = new Map(values(old, next).map((one) => [caseKey(one), one.value]));
  return values(next, old).map(({ value, ...at }) => ({
    ...at,
    old: before.get(caseKey(at))!,
    new: value,
  }));
}

function differences(pairs: readonly CasePair[]): CaseValue[] {
  return pairs.map((pair) => ({ ...pair, value: pair.new - pair.old }));
}

function changeOf(pairs: readonly CasePair[], scale: Scale): Change | null {
  if (pairs.length === 0) return null;
  const levels = { old: mean(pairs.map((pair) => pair.old))!, new: mean(pairs.map((pair) => pair.new))! };
  return { ...levels, ...difference(differences(pairs), scale) };
}

function pairAgreement({ before, after, old, next }: MatchedArm, keyOf: KeyOf): CasePair[] {
  if (!canCompareAgreement(before, after)) return [];
  return pairCases(withOwnAgreement(before, old), withOwnAgreement(after, next), "twinAgreement", keyOf);
}

function measureChanges({ old, next }: MatchedArm, keyOf: KeyOf): Pick<ArmChange, "measures"> {
  const changes = measuresIn(next).map((name) => {
    const isRate = isRateIn(old, name) && isRateIn(next, name);
    const change = changeOf(pairCases(old, next, name, keyOf), isRate ? "rate" : "amount");
    return [name, change && { ...change, isRate }];
  });
  return changes.length > 0 ? { measures: Object.fromEntries(changes) } : {};
}

function compareArm(arm: MatchedArm, keyOf: KeyOf, judgement?: Judgement): ArmChange {
  const { before, after, old, next } = arm;
  const agreement = changeOf(pairAgreement(arm, keyOf), "score");
  const changes = Object.fromEntries(
    COMPARED_METRICS.map(({ name, scale = "amount" }) => [name, changeOf(pairCases(old, next, name, keyOf), scale)]),
  ) as Record<ComparedMetric, Change | null>;
  const unscored = (own: readonly Result[], others: readonly Result[]): number => {
    const planned = new Set(others.map(keyOf));
    return own.filter((result) => result.success === null && planned.has(keyOf(result))).length;
  };
  const cases = pairCases(old, next, "success", keyOf);
  return roundForOutput({
    oldArm: before.name,
    newArm: after.name,
    pairedCases: cases.length,
    clusteredBy: clusteredBy(cases),
    unscored: { old: unscored(old, next), new: unscored(next, old) },
    isRequested: after.isRequested,
    verdict: judgement?.verdict ?? "undecided",
    verdictOn: judgement?.verdictOn ?? "success",
    ...leadMetricOf(next) === "spl" && { isSearch: true as const },
    isSaturated: judgement?.isSaturated ?? false,
    isDrop: judgement?.verdict === "worse",
    ...changes,
    success: changes.success && { ...changes.success, ...judgement?.success },
    spl: changes.spl && { ...changes.spl, ...judgement?.spl },
    twinAgreement: agreement && { ...agreement, ...judgement?.twinAgreement },
    ...measureChanges(arm, keyOf),
    flipped: cases.filter((pair) => pair.old !== pair.new),
  });
}

/** The requested arms are one family, so that a run with many of them is no likelier to fail by chance. */
function judgeArms(matched: readonly MatchedArm[], keyOf: KeyOf, margin: number): Map<MatchedArm, Judgement> {
  const pairingOf = (arm: MatchedArm): Pairing => {
    const successes = pairCases(arm.old, arm.next, "success", keyOf);
    const rates = changeOf(successes, "rate");
    return {
      lead: leadMetricOf(arm.next),
      success: differences(successes),
      spl: differences(pairCases(arm.old, arm.next, "spl", keyOf)),
      twinAgreement: differences(pairAgreement(arm, keyOf)),
      leastSuccess: rates ? Math.min(rates.old, rates.new) : 0,
      arrivals: differences(successes.filter((pair) => pair.old + pair.new > 0)),
    };
  };
  const paired = matched.filter((arm) => pairingOf(arm).success.length > 0);
  const families = [...Map.groupBy(paired, ({ after }) => after.isRequested || after).values()];
  return new Map(
    families.flatMap((family) => judge(family.map(pairingOf), margin).map((one, i) => [family[i], one] as const)),
  );
}

function resultsOf({ results }: GradedRun, { name }: Arm): Result[] {
  return results.filter(({ arm }) => arm === name);
}

function askedArm({ summary }: GradedRun, arm: Arm): AskedArm {
  return summary?.arms.find(({ name }) => name === arm.name) ?? arm;
}

function changeNote(subject: string, old: string, next: string): string[] {
  return old === next ? [] : [`${subject} changed from ${old || "none"} to ${next || "none"}.`];
}

function settingNotes(old: Manifest, next: Manifest): string[] {
  const settings: Record<string, (manifest: Manifest) => string> = {
    "The latency": ({ options: { latency = [] } }) => [latency].flat().map(latencyText).join(", "),
    "The instruction": ({ options: { instructions = [] } }) =>
      instructions.map(({ atS, text }) => `${quote(text)}${atS ? ` at ${atS} s` : ""}`).join(", "),
    "The robot": ({ options: { robots = {} } }) =>
      Object.entries(robots).map(([name, robot]) => `${name} (${sha256(JSON.stringify(robot)).slice(0, 6)})`).join(
        ", ",
      ),
    "The camera": ({ options: { camera } }) => camera ? `${camera.width}x${camera.height}` : "",
    "The API": ({ options }) => options.api ?? "systemone",
    "The server": ({ options }) => options.baseUrl ?? "",
    "The seeds": ({ options }) => quote(options.seeds),
    "The version of naveval": ({ versions }) => versions.naveval,
  };
  const cases = ({ episodes }: Manifest): Set<string> => new Set(episodes.map(caseKey));
  const { size: lone } = cases(old).symmetricDifference(cases(next));
  return [
    ...Object.entries(settings).flatMap(([subject, read]) => changeNote(subject, read(old), read(next))),
    ...lone > 0 ? [`Cases that only one run has are left out: ${lone}.`] : [],
  ];
}

function armNotes(old: GradedRun, next: GradedRun, pairs: readonly [Arm, Arm][]): string[] {
  const versions = (run: GradedRun, arm: Arm): string =>
    [...new Set(present(resultsOf(run, arm).map(({ model }) => model)))].sort().join(", ");
  const liveInstructions = (run: GradedRun, arm: Arm, side: string): string[] => {
    const steered = resultsOf(run, arm).filter(({ hasLiveInstruction }) => hasLiveInstruction);
    return steered.slice(0, 1).map(({ instruction }) =>
      `In the ${side} run, the live page changed the instruction of ${arm.name} in ${steered.length} of its episodes, first to ${
        quote(instruction ?? "none")
      }.`
    );
  };
  const unmatched = ({ manifest }: GradedRun, side: string): string[] =>
    manifest.arms.filter(({ name }) => !pairs.flat().some((arm) => arm.name === name))
      .map(({ name }) => `Only the ${side} run has ${name}.`);
  return [
    ...pairs.flatMap(([before, after]) => {
      const [from, to] = [versions(old, before), versions(next, after)];
      return [
        ...liveInstructions(old, before, "old"),
        ...liveInstructions(next, after, "new"),
        ...from && to ? changeNote(`The model version of ${after.name}`, from, to) : [],
        ...before.readout && after.readout
          ? changeNote(`The readout of ${after.name}`, before.readout, after.readout)
          : [],
        ...[before, after].filter(({ inheritsTwin }) => inheritsTwin).slice(-1).map(({ agent }) =>
          inheritedTwinNote(agent)
        ),
        ...before.agent === after.agent && before.sourceHash !== after.sourceHash
          ? [`The agent source of ${after.name} changed.`]
          : [],
      ];
    }),
    ...unmatched(old, "old"),
    ...unmatched(next, "new"),
  ];
}

/**
 * `compare` sets a new run against an old one, and writes to neither. Arms are matched by name, or whatever their names
 * if each run has one requested arm. A case is compared over the seeds that both runs scored, or by its means if they
 * share none. Runs whose scenes differ, or that share no requested arm or case, are refused.
 *
 * @reference Analysis
 */
export function compareRuns(old: GradedRun, next: GradedRun, margin = DEFAULT_MARGIN): RunComparison {
  checkScenes(old.manifest, next.manifest);
  checkTasks(old.manifest, next.manifest);
  const pairs = matchArms(old.manifest, next.manifest);
  // Runs with no seed in common still pair by case.
  const sharesSeed = !new Set(old.manifest.options.seeds).isDisjointFrom(new Set(next.manifest.options.seeds));
  const keyOf: KeyOf = (result) => `${caseKey(result)}/${sharesSeed ? result.seed : ""}`;
  if (new Set(old.results.map(keyOf)).isDisjointFrom(new Set(next.results.map(keyOf)))) {
    refuse(ACTION, "they must have a case and seed in common: they have none");
  }
  const matched = pairs.map(([before, after]) => ({
    before: askedArm(old, before),
    after: askedArm(next, after),
    old: resultsOf(old, before),
    next: resultsOf(next, after),
  }));
  const judgements = judgeArms(matched, keyOf, margin);
  const arms = matched.map((arm) => compareArm(arm, keyOf, judgements.get(arm)));
  const hasGaps = arms.some(({ unscored }) => unscored.old + unscored.new > 0);
  return {
    format: "naveval-comparison/1",
    verdict: arms.some(({ isDrop, isRequested }) => isDrop && isRequested) ? "drop" : hasGaps ? "incomplete" : "pass",
    margin,
    scenes: next.manifest.scenes.length,
    sceneKind: sceneKindOf(next.manifest.scenes, next.results),
    arms,
    notes: [...settingNotes(old.manifest, next.manifest), ...new Set(armNotes(old, next, pairs))],
  };
}
