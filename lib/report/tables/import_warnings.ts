import type { Manifest } from "../../recording/mod.ts";
import { count } from "./format.ts";

/**
 * How many of an import's warnings a report shows. `importWarnings` in `run.json` has them all.
 *
 * @reference Reports
 */
const MAX_SHOWN = 30;

/** What was repaired or doubted when the run's scenes and drives were read, as notes for its leaderboard. */
export function importNotes({ importWarnings = [] }: Manifest): string[] {
  const shown = importWarnings.slice(0, MAX_SHOWN).map(({ subject, text }) =>
    `Warning from the import of ${subject}: ${text.replace(/\.?$/, ".")}`
  );
  const rest = importWarnings.length - shown.length;
  return rest > 0 ? [...shown, `run.json has ${count(rest, "more warning")} from imports.`] : shown;
}
