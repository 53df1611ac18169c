import { distance } from "fastest-levenshtein";
import { quote } from "../input/mod.ts";
import { actionSchema, type End } from "../recording/mod.ts";

const FIELDS = new Set([...Object.keys(actionSchema.options[0].shape), "recheck"]);

/** What else a field gets called, in lower case and without separators. */
const OTHER_NAMES: Readonly<Record<string, RegExp>> = {
  holdS: /^(hold|duration)(for|time|duration)?(m?s|secs?|seconds|millis|steps)?$|^(secs?|seconds|dt)$/,
  leftMps: /^(left|right|lateral|side|sideways|strafe)(speed|vel|velocity)?(c?mp?s|mpersec)?$|^(vy|lineary)$/,
  rampMps2: /^(ramp|accel|acceleration)(mps2?|ms2|mpss)?$/,
  rampRadps2: /^(ramp|accel|acceleration)(rad|deg)\w*$/,
  overlaps: /^(is)?overlap(s|ped|ping)?$/,
};

const NOT_KNOWN = "is not a known field: did you mean";

function resembles(stray: string, field: string): boolean {
  const plain = stray.toLowerCase().replace(/[^a-z0-9]/g, "");
  const mostEdits = plain[0] === field[0] ? 2 : 1;
  return distance(plain, field.toLowerCase()) <= mostEdits || (OTHER_NAMES[field]?.test(plain) ?? false);
}

/** The fields of an action that naveval does not know. */
export function strayFields(given: unknown): string[] {
  return given instanceof Object ? Object.keys(given).filter((field) => !FIELDS.has(field)) : [];
}

/**
 * A stray field that stands for one that the action lacks, such as `hold_s` or `duration` for `holdS`, makes the action
 * invalid, since the robot would not do what was meant. Any other, such as `reason`, is ignored with a warning.
 *
 * @reference Agents
 */
export function misspelling(given: Readonly<Record<string, unknown>>, strays: readonly string[]): string | undefined {
  const endsEpisode = given.kind === "finish" || given.kind === "give_up";
  const lacking = (endsEpisode ? ["recheck"] : [...FIELDS]).filter((field) => given[field] === undefined);
  for (const stray of strays) {
    const meant = given[stray] === undefined ? undefined : lacking.find((field) => resembles(stray, field));
    if (meant) return `${quote(stray)} ${NOT_KNOWN} ${quote(meant)}?`;
  }
  return undefined;
}

export function strayFieldWarning(stray: string): string {
  return `its action has the field ${quote(stray)}, which is ignored`;
}

/** Whether a stored episode went on past all its stray fields. Up to 0.3.0, a misspelt one only drew a warning. */
export function ignoredStrayFields({ warning, message }: End): boolean {
  return warning !== undefined && !message?.includes(NOT_KNOWN);
}
