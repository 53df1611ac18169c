import type { Board, Grades } from "../../grade/mod.ts";
import { isTwin } from "../../model/mod.ts";
import type { Arm } from "../../recording/mod.ts";
import { marksOf, seriesOf, settingsOf, settingText } from "./series.ts";
import { oneLine, type Table } from "./table.ts";

/** Printed names of arms and series, by their stored names. */
export type Labels = ReadonlyMap<string, string>;

export const NO_LABELS: Labels = new Map();

const MAX_SETTING_LENGTH = 40;

/** The agent keeps the name that `--agent` takes. A twin has no "@", so that it cannot be taken for a model. */
function stemOf(arm: Arm, isWhole: boolean): string {
  if (arm.model === null) return arm.name.split("+")[0];
  if (isTwin(arm)) return `${arm.agent} (twin)`;
  const model = isWhole ? arm.model : arm.model.replace(/^hf:|\.gguf$|[\\/]+$/g, "").split(/[\\/]/).at(-1);
  return `${arm.agent}@${model}`;
}

function clipped(text: string): string {
  const letters = [...text];
  return letters.length > MAX_SETTING_LENGTH ? `${letters.slice(0, MAX_SETTING_LENGTH).join("")}…` : text;
}

function shortNames(arms: readonly Arm[]): Map<string, string> {
  const byStem = Map.groupBy(arms, (arm) => stemOf(arm, false));
  const nameWith = (arm: Arm, settings: readonly string[]): string => {
    const namesakes = byStem.get(stemOf(arm, false))!;
    const isShared = namesakes.some((other) => stemOf(other, true) !== stemOf(arm, true));
    return oneLine([stemOf(arm, isShared), ...settings.map(clipped)].join("+") + marksOf(arm));
  };
  const wanted = new Map(arms.map((arm) => {
    const settings = Object.entries(settingsOf(arm)).map(([key, value]) => settingText(key, value));
    return [arm.name, nameWith(arm, settings)];
  }));
  const names = new Map(seriesOf(arms).map(({ name, shared, members }) => [name, nameWith(members[0].arm, shared)]));
  const owners = Map.groupBy(wanted.values(), (short) => short);
  for (const [name, short] of wanted) {
    const isTaken = owners.get(short)!.length > 1 || wanted.has(short);
    names.set(name, isTaken ? name : short);
  }
  return names;
}

/**
 * What people read in place of the stored names: a label where one was given, and otherwise a short name such as
 * `typesafe_search@SmolLM2-135M`, which no other of these arms has. Files that programs read keep the stored names.
 */
export function printedNames(arms: readonly Arm[], labels = NO_LABELS): Labels {
  return new Map([...shortNames(arms), ...labels]);
}

/** The same grades under their printed names, for tables and sentences. Arms that share a label are told apart. */
export function withPrintedNames({ summary, results }: Grades, labels = NO_LABELS): Grades {
  const names = printedNames(summary.arms, labels);
  const owners = Map.groupBy(summary.arms, ({ name }) => names.get(name));
  const print = (name: string): string => {
    const printed = names.get(name) ?? name;
    return (owners.get(printed)?.length ?? 0) > 1 ? `${printed} (${name})` : printed;
  };
  const renamed = <One extends Board>(board: One): One => ({
    ...board,
    arms: board.arms.map((arm) => ({
      ...arm,
      name: print(arm.name),
      twin: arm.twin && print(arm.twin),
      blindOf: arm.blindOf && print(arm.blindOf),
      comparisons: arm.comparisons.map((comparison) => ({ ...comparison, against: print(comparison.against) })),
    })),
  });
  const splits = Object.entries(summary.splits).map(([key, board]) => [key, renamed(board)]);
  return {
    summary: { ...renamed(summary), splits: Object.fromEntries(splits) },
    results: results.map((result) => print(result.arm) === result.arm ? result : { ...result, arm: print(result.arm) }),
  };
}

/** The table with printed names in its column of arms. */
export function labelled(table: Table, names: Labels): Table {
  const column = table.header.indexOf("arm");
  return { ...table, rows: table.rows.map((row) => row.with(column, names.get(row[column]) ?? row[column])) };
}

/** What each printed name stands for, where it is not the stored one. */
export function nameTable(arms: readonly Arm[], labels = NO_LABELS): Table {
  const names = printedNames(arms, labels);
  return {
    title: "Full names",
    header: ["arm", "name in the run's files"],
    rows: arms.map(({ name }) => [names.get(name)!, name]).filter(([printed, name]) => printed !== name),
  };
}
