import {
  type Board,
  type MeasureEstimate,
  measuresIn,
  type Result,
  splitTitle,
  type Summary,
  valueIn,
} from "../../grade/mod.ts";
import { amount, percent, withInterval } from "./format.ts";
import { ranked } from "./ranking.ts";
import type { Table } from "./table.ts";

/** More would not fit across a terminal. */
const MEASURES_ACROSS = 4;

export function measureCell(estimate: MeasureEstimate | null = null): string {
  return withInterval(estimate, estimate?.isRate ? percent : amount);
}

/** One episode's measures on a line; undefined if it has none. */
export function measuresText(result: Result): string | undefined {
  const parts = measuresIn([result]).flatMap((name) => {
    const value = valueIn(result, name);
    return value === null ? [] : `${name} ${typeof value === "number" ? amount(value) : value}`;
  });
  return parts.join(" · ") || undefined;
}

/** A column for each measure that some arm has a value for. */
export function measureTables({ arms }: Board, title = "Measures"): Table[] {
  const names = Object.keys(arms[0]?.measures ?? {}).filter((name) => arms.some(({ measures }) => measures?.[name]));
  return [...Map.groupBy(names, (_, i) => Math.floor(i / MEASURES_ACROSS)).values()].map((shown, part) => ({
    title: part > 0 ? `${title}, continued` : title,
    header: ["arm", ...shown.map((name) => `${name} [95%]`)],
    rows: ranked(arms).map(({ name: arm, measures }) => [arm, ...shown.map((name) => measureCell(measures?.[name]))]),
  }));
}

/** Those of the whole run, and of each split in which the figures are others. */
export function allMeasureTables(summary: Summary): Table[] {
  const figuresOf = ({ arms }: Board): string =>
    JSON.stringify(arms.flatMap(({ measures = {} }) => Object.values(measures).filter(Boolean)));
  const splits = Object.entries(summary.splits).filter(([, board]) => figuresOf(board) !== figuresOf(summary));
  return [
    ...measureTables(summary),
    ...splits.flatMap(([key, board]) => measureTables(board, `${splitTitle(key)}: measures`)),
  ];
}
