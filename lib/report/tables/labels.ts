import { badInput, pickName, quote } from "../../input/mod.ts";
import type { Arm } from "../../recording/mod.ts";
import { type Labels, printedNames } from "./names.ts";
import { marksOf, seriesOf, settingText } from "./series.ts";
import { oneLine } from "./table.ts";

const MAX_LABEL_LENGTH = 200;

/** Names and texts can both hold "=", so the longest name that fits decides where one ends. */
function parseLabel(typed: string, names: readonly string[]): [string, string] {
  const refuse = (requirement: string): Error =>
    badInput(new RangeError(`Cannot use --label as ${requirement}: got ${quote(typed)}`));
  const signs = Array.from(typed.matchAll(/=/g), ({ index }) => index);
  if (signs.length === 0) throw refuse("it must be ARM=TEXT");
  const isName = (text: string): boolean => names.some((name) => name.toLowerCase() === text.trim().toLowerCase());
  const at = signs.findLast((sign) => isName(typed.slice(0, sign))) ?? signs.at(-1)!;
  const name = pickName("arm to label", typed.slice(0, at), names);
  const text = oneLine(typed.slice(at + 1)).trim();
  if (text === "" || text.length > MAX_LABEL_LENGTH) {
    throw refuse(`its text must have 1 to ${MAX_LABEL_LENGTH} characters`);
  }
  return [name, text];
}

/**
 * Reads each `--label ARM=TEXT`, which names an arm, a line of a sweep with all its arms, or as `AGENT@MODEL` all of
 * that agent's lines. A line with no label takes its arms'. The text, of up to {@link MAX_LABEL_LENGTH} characters, is
 * never read as markup, and the run does not store it. ARM is a stored name or a printed one. A blind control takes
 * its model's label.
 *
 * @reference Analysis
 */
export function parseLabels(typed: readonly string[], arms: readonly Arm[]): Labels {
  const series = seriesOf(arms);
  const names = [...new Set([...arms.map(({ name }) => name), ...series.flatMap(({ name, stem }) => [name, stem])])];
  const short = printedNames(arms);
  const stored = new Map(Array.from(short, ([name, printed]) => [printed, name]));
  for (const { name, stem, members } of series) {
    stored.getOrInsert(short.get(name)!.split("+")[0] + marksOf(members[0].arm), stem);
  }
  for (const name of names) stored.set(name, name);
  const given = new Map(
    typed.map((one) => parseLabel(one, [...stored.keys()])).map(([name, text]) => [stored.get(name)!, text]),
  );
  const labels = new Map(given);
  // An arm can be in two series, and one that was labelled by its own name decides.
  const ordered = series.toSorted((a, b) => Number(given.has(b.name)) - Number(given.has(a.name)));
  for (const { name, stem, shared, setting, members } of ordered) {
    const label = given.get(name) ?? (given.has(stem) ? [given.get(stem), ...shared].join(", ") : undefined);
    if (label === undefined) {
      const theirs = new Set(members.flatMap(({ arm }) => given.get(arm.name) ?? []));
      if (theirs.size > 0) labels.set(name, [...theirs].join(" / "));
    } else {
      labels.set(name, label);
      for (const { arm, value } of members) labels.getOrInsert(arm.name, `${label}, ${settingText(setting, value)}`);
    }
  }
  for (const { name, blindOf = "" } of arms) {
    if (labels.has(blindOf)) labels.getOrInsert(name, `${labels.get(blindOf)}, blind`);
  }
  return labels;
}
