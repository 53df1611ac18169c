import type { ArmSummary, Board } from "../../grade/mod.ts";
import { decimal, dollars, NO_VALUE, percent } from "./format.ts";
import { ranked } from "./ranking.ts";
import type { Table } from "./table.ts";

function badCallsText({ badCalls, toolCalls }: ArmSummary): string {
  return toolCalls > 0 ? `${badCalls} (${percent(badCalls / toolCalls)})` : NO_VALUE;
}

export function toolTable({ arms }: Board): Table {
  return {
    title: "Tool use",
    header: ["arm", "turns per episode", "tool calls", "bad calls", "turns with no call", "cost"],
    rows: ranked(arms).filter(({ turns }) => turns !== null).map((arm) => [
      arm.name,
      decimal(arm.turns, 1),
      String(arm.toolCalls),
      badCallsText(arm),
      String(arm.turnsWithoutCall),
      dollars(arm.costUsd),
    ]),
  };
}
