import type { ArmEstimate } from "../evaluate/mod.ts";
import { sumIfKnown } from "../grade/mod.ts";
import { count, dollars, megabytes, terminalText } from "../report/mod.ts";
import { print } from "./show.ts";

const FIELDS = ["episodes", "calls", "inputTokens", "costUsd", "mostCalls", "mostCostUsd"] as const;

const DISK_FIELDS = ["files", "diskBytes"] as const;

export function showEstimate(arms: readonly ArmEstimate[], asJson: boolean | undefined): void {
  const sums = [...FIELDS, ...DISK_FIELDS].map((field) => [field, sumIfKnown(arms.map((arm) => arm[field]))]);
  const total = Object.fromEntries(sums) as Omit<ArmEstimate, "arm">;
  const rows = [...arms, { arm: "total", ...total }].map((one) => {
    const figures = FIELDS.map((field) => field.endsWith("Usd") ? dollars(one[field]) : String(one[field]));
    return [one.arm, ...figures];
  });
  const header = ["arm", "episodes", "calls", "tokens", "cost", "calls at the time limit", "cost at the time limit"];
  const notes = [
    `The episodes would take at least ${megabytes(total.diskBytes)} of disk, in ${count(total.files, "file")}.`,
    "Calls are counted by driving a sample with the twin, and tokens from the requests' length.",
    "Costs are at the prices in --models, or else at TypeSafe's list price. A chat model has no default price.",
  ];
  print(
    asJson
      ? JSON.stringify({ ...total, arms })
      : terminalText([{ title: "Dry run: nothing was sent or written", header, rows, notes }]),
  );
}
