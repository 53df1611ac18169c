import {
  type ArmSummary,
  type Board,
  type Difference,
  type Grades,
  isNotRun,
  type Result,
  type Summary,
} from "../../grade/mod.ts";
import { isTwin } from "../../model/mod.ts";
import { controlTable, HOLM_NOTE } from "./controls.ts";
import { decimal, dollars, NO_VALUE, percent, points, signed, withInterval } from "./format.ts";
import { agreementTable, confusionTables } from "./questions.ts";
import { guessTable } from "./search.ts";
import { isExploration } from "./ranking.ts";
import type { Table } from "./table.ts";
import { toolTable } from "./tools.ts";
import { type Match, requestedMatches, saturationNotes } from "./verdicts.ts";

const MAX_MESSAGES_PER_ARM = 3;
const MAX_MESSAGE_LENGTH = 400;

function comparisonTable(title: string, matches: readonly Match[]): Table {
  const hasAgreement = matches.some(([, { twinAgreement }]) => twinAgreement);
  const record = ({ wins, ties, losses }: Difference): string => `${wins}/${ties}/${losses}`;
  const pText = (p: number): string => p < 0.001 ? "<0.001" : decimal(p, 3);
  return {
    title,
    header: [
      "arm",
      "against",
      "verdict",
      "success, points [95%]",
      "p of success",
      "SPL [95%]",
      "p of SPL",
      "won/tied/lost",
      "moved the same way",
      ...hasAgreement ? ["agreement with the twin, points [95%]"] : [],
    ],
    rows: matches.map(([{ name, leadMetric }, { against, verdict, success, spl, agreement, twinAgreement }], i) => [
      name === matches[i - 1]?.[0].name ? "" : name,
      against,
      verdict,
      withInterval(success, points),
      pText(success.p),
      withInterval(spl, signed),
      pText(spl.p),
      record(leadMetric === "spl" ? spl : success),
      percent(agreement),
      ...hasAgreement
        ? [twinAgreement ? `${withInterval(twinAgreement, points)}, ${twinAgreement.verdict}` : NO_VALUE]
        : [],
    ]),
    notes: saturationNotes(matches),
  };
}

/** Baselines that were asked for are set against the other baselines only when nothing else was asked for. */
function automaticMatches({ arms }: Board): Match[] {
  const requested = arms.filter(({ isRequested }) => isRequested);
  const others = requested.filter(({ isBaseline }) => !isBaseline);
  return (others.length > 0 ? others : requested).flatMap((arm) =>
    arm.comparisons.filter(({ isRequested }) => !isRequested).map((comparison): Match => [arm, comparison])
  );
}

function outcomeTable({ arms }: Board): Table {
  return {
    title: "Outcomes",
    header: ["arm", "search score", "moved closer", "episodes"],
    rows: arms.map(({ name, searchScore, closerRate, outcomes, notRun }) => [
      name,
      decimal(searchScore?.mean),
      percent(closerRate),
      Object.entries({ ...outcomes, error: (outcomes.error ?? 0) - notRun, "not run": notRun }).filter(([, times]) =>
        times > 0
      ).map(([outcome, times]) => `${times} ${outcome}`).join(", "),
    ]),
  };
}

function usageTable({ arms }: Board): Table {
  return {
    title: "Model use",
    header: ["arm", "answered by", "requests", "input tokens", "cost", "latency p50"],
    rows: arms.filter(isModel).map((arm) => [
      arm.name,
      arm.answeredBy.join(", ") || NO_VALUE,
      String(arm.requestAttempts),
      String(arm.inputTokens ?? "unknown"),
      dollars(arm.costUsd),
      arm.latencyP50S === null ? NO_VALUE : `${decimal(arm.latencyP50S, 3)} s`,
    ]),
  };
}

export function isModel(arm: ArmSummary): boolean {
  return !isTwin(arm) && arm.requestAttempts > 0;
}

function speaksOfTwins(arms: Board["arms"]): boolean {
  return !isExploration(arms) || arms.some(({ twin }) => twin);
}

function answersTable({ arms }: Board): Table {
  const ifTwins = (cell: string): string[] => speaksOfTwins(arms) ? [cell] : [];
  const metres = (value: number | null): string => value === null ? NO_VALUE : `${signed(value)} m`;
  return {
    title: "Model diagnostics",
    header: ["arm", "first option (expected)", ...ifTwins("agrees with twin"), "gain when confident", "when unsure"],
    rows: arms.filter((arm) => isModel(arm) && arm.turns === null).map((arm) => [
      arm.name,
      arm.orderedChoices ? `${percent(arm.firstOptionRate)} (${percent(arm.firstOptionChance)})` : NO_VALUE,
      ...ifTwins(percent(arm.twinAgreement)),
      metres(arm.confidentGainM),
      metres(arm.unsureGainM),
    ]),
  };
}

function eventTable({ arms }: Board): Table {
  const isEventful = arms.some(({ overruns, safetyStops, fallbacks }) => overruns + safetyStops + fallbacks > 0);
  return {
    title: "Events",
    header: ["arm", "overruns", "safety stops", "fallbacks", "replans"],
    rows: isEventful
      ? arms.map((arm) => [arm.name, ...[arm.overruns, arm.safetyStops, arm.fallbacks, arm.replans].map(String)])
      : [],
  };
}

/** Each arm's commonest messages. An episode that was never run has nothing to say. */
export function faultTable(results: readonly Result[]): Table {
  const faults = results.filter((result) => result.message !== null && !isNotRun(result));
  const byArm = [...Map.groupBy(faults, ({ arm }) => arm).values()].map((own) =>
    [...Map.groupBy(own, ({ message }) => message).values()].sort((a, b) => b.length - a.length)
  );
  const shown = byArm.flatMap((groups) => groups.slice(0, MAX_MESSAGES_PER_ARM));
  const more = byArm.flat().length - shown.length;
  const linesOf = ([{ message }]: Result[]): string[] => message!.trim().split(/\r?\n/);
  return {
    title: "Faults and errors",
    header: ["arm", "episodes", "message"],
    rows: shown.map((group) => [group[0].arm, String(group.length), linesOf(group)[0].slice(0, MAX_MESSAGE_LENGTH)]),
    notes: more > 0 ? [`results.jsonl has ${more} more.`] : [],
    listings: shown.filter((group) => linesOf(group).length > 1).map((group) => {
      const [first, ...rest] = linesOf(group);
      return [`${group[0].arm}: ${first}`, ...rest];
    }),
  };
}

/** Each comparison of two arms, once. */
export function matchTables(summary: Summary): Table[] {
  const others = speaksOfTwins(summary.arms) ? "twins and baselines" : "baselines";
  const automatic = comparisonTable(`Against the ${others}`, automaticMatches(summary));
  const isCorrected = summary.arms.filter((arm) => arm.isRequested && isModel(arm)).length > 1;
  const tables = [
    comparisonTable("Head to head", requestedMatches(summary)),
    { ...automatic, notes: [...automatic.notes!, ...isCorrected ? [HOLM_NOTE] : []] },
    controlTable(summary),
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}

export function detailTables({ summary, results }: Grades): Table[] {
  const tables = [
    guessTable(summary),
    toolTable(summary),
    outcomeTable(summary),
    eventTable(summary),
    usageTable(summary),
    answersTable(summary),
    agreementTable(summary),
    ...confusionTables(summary),
    faultTable(results),
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}
