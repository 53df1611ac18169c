import type { ArmEstimate } from "../evaluate/mod.ts";
import { sumIfKnown } from "../grade/mod.ts";
import type { Arm } from "../recording/mod.ts";
import { count, dollars, megabytes, printedNames, terminalText } from "../report/mod.ts";
import { REPLY_TOKENS } from "../runner/mod.ts";
import { print } from "./show.ts";

const FIELDS = ["episodes", "calls", "inputTokens", "costUsd", "mostCalls", "mostCostUsd"] as const;

const NOTED_FIELDS = ["files", "diskBytes", "pictures"] as const;

const BOUND_NOTE = "≤ marks an upper bound, for an agent that chats and so has no twin; the total includes it. Each " +
  "episode takes as many calls as the agent's maxTurns, or without that option one for every step. No reply is taken " +
  `to be over ${REPLY_TOKENS} tokens. A model that thinks for longer costs more, up to the cap.`;

const PICTURE_NOTE = "whose tokens are included. An agent with no twin is answered by guesses.";

export function showEstimate(
  forecasts: readonly { arm: Arm; estimate: ArmEstimate }[],
  asJson: boolean | undefined,
): void {
  const arms = forecasts.map(({ estimate }) => estimate);
  const names = printedNames(forecasts.map(({ arm }) => arm));
  const sums = [...FIELDS, ...NOTED_FIELDS].map((field) => [field, sumIfKnown(arms.map((arm) => arm[field]))]);
  const total = Object.fromEntries(sums) as Omit<ArmEstimate, "arm">;
  const hasBound = arms.some(({ isBound }) => isBound);
  const rows = [...arms, { arm: "total", ...total }].map((one) => {
    const figures = FIELDS.map((field) => {
      const figure = field.endsWith("Usd") ? dollars(one[field]) : String(one[field]);
      return one.isBound && field !== "episodes" && one[field] !== null ? `≤ ${figure}` : figure;
    });
    return [names.get(one.arm) ?? one.arm, ...figures];
  });
  const header = ["arm", "episodes", "calls", "tokens", "cost", "calls at the time limit", "cost at the time limit"];
  const notes = [
    `The episodes would take at least ${megabytes(total.diskBytes)} of disk, in ${count(total.files, "file")}.`,
    "Calls are counted by driving a sample with the twin, and tokens from the requests' length.",
    ...total.pictures > 0 ? [`The calls hold about ${count(total.pictures, "picture")}, ${PICTURE_NOTE}`] : [],
    ...hasBound ? [BOUND_NOTE] : [],
    "Costs are at the prices that you gave, or for hosted Jev at its list price. A server on this machine is free.",
  ];
  print(
    asJson
      ? JSON.stringify({ ...total, arms })
      : terminalText([{ title: "Dry run: nothing was sent or written", header, rows, notes }]),
  );
}
