import type { Arm } from "../../recording/mod.ts";

/** Arms that differ only in one setting. They make one line of a chart. */
export interface Series<One extends Arm = Arm> {
  readonly setting: string;
  readonly name: string;
  /** The agent and its model, with no settings. */
  readonly stem: string;
  /** The other settings, which all its arms share, as text. */
  readonly shared: readonly string[];
  readonly members: readonly { readonly arm: One; readonly value: number | string }[];
}

/** What can differ between the arms of one agent and model: its options, and the conditions. */
export function settingsOf(arm: Arm): Record<string, unknown> {
  return {
    ...arm.options,
    ...arm.latency !== undefined && { "latency, s": arm.latency },
    ...arm.robot !== undefined && { robot: arm.robot },
    ...arm.errorRate !== undefined && { "error rate": arm.errorRate },
  };
}

function shown(value: unknown): number | string {
  return typeof value === "number" || typeof value === "string" ? value : JSON.stringify(value);
}

/** A setting and its value, without the unit. */
export function settingText(setting: string, value: unknown): string {
  return `${setting.split(",")[0]}=${shown(value)}`;
}

/** What ends the name of an arm whose score is not simply its model's. */
export function marksOf({ twinAnswers, blindOf }: Arm): string {
  return (twinAnswers ? " (mix)" : "") + (blindOf ? "+blind" : "");
}

function namesOf(arm: Arm, setting: string): Pick<Series, "name" | "stem" | "shared"> {
  const others = Object.entries(settingsOf(arm)).filter(([key]) => key !== setting);
  const shared = others.map(([key, value]) => settingText(key, value));
  const agent = arm.model === null ? arm.agent : `${arm.agent}@${arm.model}`;
  const marks = marksOf(arm);
  return { name: [agent, ...shared].join("+") + marks, stem: agent + marks, shared };
}

function seriesOver<One extends Arm>(setting: string, arms: readonly One[]): Series<One>[] {
  const withSetting = arms.filter((arm) => setting in settingsOf(arm));
  return [...Map.groupBy(withSetting, (arm) => namesOf(arm, setting).name).values()]
    .filter(({ length }) => length > 1)
    .map((own) => ({
      setting,
      ...namesOf(own[0], setting),
      members: own.map((arm) => ({ arm, value: shown(settingsOf(arm)[setting]) })),
    }));
}

/** A series wherever an agent was run with several values of a setting. */
export function seriesOf<One extends Arm>(arms: readonly One[]): Series<One>[] {
  const settings = new Set(arms.flatMap((arm) => Object.keys(settingsOf(arm))));
  return [...settings].flatMap((setting) => seriesOver(setting, arms));
}
