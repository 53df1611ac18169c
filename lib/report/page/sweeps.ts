import type { ArmSummary, Board } from "../../grade/mod.ts";
import type { Sweep } from "../web/report_types.ts";

/** What can differ between the arms of one agent and model: its options, and the conditions. */
function settingsOf(arm: ArmSummary): Record<string, unknown> {
  return {
    ...arm.options,
    ...arm.latency !== undefined && { "latency, s": arm.latency },
    ...arm.robot !== undefined && { robot: arm.robot },
    ...arm.errorRate !== undefined && { "error rate": arm.errorRate },
  };
}

function sweepOver(setting: string, arms: readonly ArmSummary[]): Sweep | undefined {
  const seriesName = (arm: ArmSummary): string => {
    const others = Object.entries(settingsOf(arm)).filter(([key]) => key !== setting);
    const settings = others.map(([key, value]) =>
      `+${key.split(",")[0]}=${value instanceof Object ? JSON.stringify(value) : value}`
    );
    const model = arm.model === null ? "" : `@${arm.model}`;
    const mix = arm.twinAnswers ? " (mix)" : "";
    return `${arm.agent}${model}${settings.join("")}${mix}`;
  };
  const series = [...Map.groupBy(arms.filter((arm) => setting in settingsOf(arm)), seriesName)]
    .filter(([, { length }]) => length > 1)
    .map(([name, own]) => ({
      name,
      points: own.map((arm) => {
        const value = settingsOf(arm)[setting];
        const x = typeof value === "number" || typeof value === "string" ? value : JSON.stringify(value);
        return { x, success: arm.success, spl: arm.spl };
      }),
    }));
  return series.length > 0 ? { setting, series } : undefined;
}

/** A sweep for each setting of which some agent was run with several values. */
export function sweepsOf({ arms }: Board): Sweep[] {
  const settings = new Set(arms.flatMap((arm) => Object.keys(settingsOf(arm))));
  return [...settings].flatMap((setting) => sweepOver(setting, arms) ?? []);
}
