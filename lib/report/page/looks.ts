import type { Arm } from "../../recording/mod.ts";
import { type Labels, printedNames } from "../tables/names.ts";
import { seriesOf } from "../tables/series.ts";
import { colourAt } from "../web/plan.ts";
import type { ArmLook } from "../web/plan_types.ts";

/** Only the first few colours are told apart at a glance, so the next few get other dashes too. */
const PLAIN_COLOURS = 4;
const DOT = [0.01, 0.5];

/** Solid, dashed, dotted, and then a dash with ever more dots. */
function dashesAt(index: number): number[] | undefined {
  if (index < 3) return [undefined, [0.9, 0.6], DOT][index];
  return [1.2, 0.5, ...Array.from({ length: index - 2 }, () => DOT).flat()];
}

/** How each arm is drawn, by name. The arms of one line of the longest sweep share a colour, and differ in their dashes. */
export function looksOf(arms: readonly Arm[], labels: Labels): Map<string, ArmLook> {
  const names = printedNames(arms, labels);
  const series = seriesOf(arms).toSorted((a, b) => b.members.length - a.members.length);
  const lines = series.filter(({ setting }) => setting === series[0].setting);
  const groups = Map.groupBy(arms, (arm) => lines.find(({ members }) => members.some((one) => one.arm === arm)) ?? arm);
  return new Map([...groups.values()].flatMap((group, i) =>
    group.map(({ name }, j): [string, ArmLook] => [name, {
      label: names.get(name)!,
      colour: colourAt(i),
      dashes: dashesAt(j + Math.floor(i / PLAIN_COLOURS) % PLAIN_COLOURS),
    }])
  ));
}
