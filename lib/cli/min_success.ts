import { Option } from "@commander-js/extra-typings";
import type { Evaluation } from "../evaluate/mod.ts";
import { EXIT } from "./exit.ts";
import { numberFrom } from "./flags.ts";

export function minSuccessOption(): Option<"--min-success <rate>", undefined, undefined, number> {
  return new Option("--min-success <rate>", "exit with 4 if a requested arm's success rate is below this")
    .argParser(numberFrom(0, 1));
}

/** Judges a run that has been shown. One that is incomplete keeps its exit code. */
export function checkSuccess({ summary }: Evaluation, leastRate: number | undefined): void {
  if (leastRate === undefined || Deno.exitCode !== EXIT.complete) return;
  const short = summary.arms.filter(({ isRequested, success }) => isRequested && success!.mean < leastRate - 1e-9);
  for (const { name, success } of short) {
    console.error(`${name} has a success rate of ${success!.mean.toFixed(3)}, below --min-success ${leastRate}`);
  }
  if (short.length > 0) Deno.exitCode = EXIT.notMet;
}
