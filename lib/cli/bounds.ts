import { type Command, InvalidArgumentError, type OptionValues } from "@commander-js/extra-typings";
import type { Evaluation } from "../evaluate/mod.ts";
import type { ArmSummary } from "../grade/mod.ts";
import { pickName } from "../input/mod.ts";
import { printedNames } from "../report/mod.ts";
import { EXIT } from "./exit.ts";
import { numberFrom } from "./flags.ts";

type Bound = readonly [name: string, limit: number];

export type BoundFlags = {
  minSuccess?: number;
  min?: readonly Bound[];
  max?: readonly Bound[];
};

const SCORES = ["success", "cleanSuccess", "spl"] as const;
const BOUND_HELP = `The name is ${SCORES.join(", ")} or a task's measure, and the flag can be repeated`;
/** A mean may miss its bound by rounding. */
const TOLERANCE = 1e-9;

export function collectBound(text: string, earlier: readonly Bound[] | undefined): Bound[] {
  const [, name, limit] = text.match(/^\s*(\w+)\s*=\s*([-+]?[\d.]+(?:e[-+]?\d+)?)\s*$/i) ?? [];
  if (Number.isFinite(Number(limit))) return [...earlier ?? [], [name, Number(limit)]];
  throw new InvalidArgumentError("It must be a name and a number, such as spl=0.8.");
}

/** The flags of every command that can fail a run for its scores. */
export function withBoundFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): Command<Args, Flags & BoundFlags> {
  command.option(
    "--min-success <rate>",
    "exit with 4 if a requested arm's success rate is below this, from 0 to 1",
    numberFrom(0, 1),
  )
    .option("--min <name=x>", `exit with 4 if a requested arm's mean is below x. ${BOUND_HELP}`, collectBound)
    .option("--max <name=x>", `exit with 4 if a requested arm's mean is above x. ${BOUND_HELP}`, collectBound);
  return command as Command<Args, Flags & BoundFlags>;
}

/** The bounds, with each name as the results spell it. An unknown one is refused before a run spends anything. */
export async function readBounds(
  { minSuccess, min = [], max = [] }: BoundFlags,
  measureNames: () => Promise<readonly string[]> | readonly string[],
): Promise<BoundFlags> {
  const known = min.length + max.length > 0 ? [...SCORES, ...await measureNames()] : [];
  const spelt = ([name, limit]: Bound): Bound => [pickName("measure", name, known), limit];
  return { minSuccess, min: min.map(spelt), max: max.map(spelt) };
}

function missesOf(arm: ArmSummary, { minSuccess, min = [], max = [] }: BoundFlags): string[] {
  const missOf = (flag: "min" | "max", [name, limit]: Bound): string[] => {
    const score = SCORES.find((one) => one === name);
    const estimate = score ? arm[score] : arm.measures?.[name];
    const bound = `--${flag} ${name}=${limit}`;
    if (!estimate) return [`${arm.name} has no value of ${name}, so it cannot meet ${bound}`];
    const isMet = flag === "min" ? estimate.mean >= limit - TOLERANCE : estimate.mean <= limit + TOLERANCE;
    const mean = Number(estimate.mean.toPrecision(6));
    return isMet ? [] : [`${arm.name} has a mean ${name} of ${mean}, ${flag === "min" ? "below" : "above"} ${bound}`];
  };
  const rate = arm.success!.mean;
  const isShort = minSuccess !== undefined && rate < minSuccess - TOLERANCE;
  return [
    ...isShort ? [`${arm.name} has a success rate of ${rate.toFixed(3)}, below --min-success ${minSuccess}`] : [],
    ...min.flatMap((bound) => missOf("min", bound)),
    ...max.flatMap((bound) => missOf("max", bound)),
  ];
}

/** Judges a run that has been shown. One that is incomplete keeps its exit code. */
export function checkBounds({ summary }: Evaluation, bounds: BoundFlags): void {
  if (Deno.exitCode !== EXIT.complete) return;
  const names = printedNames(summary.arms);
  const misses = summary.arms.filter(({ isRequested }) => isRequested)
    .flatMap((arm) => missesOf({ ...arm, name: names.get(arm.name)! }, bounds));
  for (const miss of misses) console.error(miss);
  if (misses.length > 0) Deno.exitCode = EXIT.notMet;
}
