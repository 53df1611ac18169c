import { isTwin } from "../model/mod.ts";
import { type Arm, canDifferFromTwin } from "../recording/mod.ts";
import type { Result } from "./metrics/episode_metrics.ts";

/** An arm with the questions on which it was set beside its twin. */
export interface AskedArm extends Arm {
  readonly questions?: readonly { readonly id: string }[];
}

function asksTheSame(a: AskedArm, b: AskedArm): boolean {
  const [own, other] = [a, b].map(({ questions = [] }) => new Set(questions.map(({ id }) => id)));
  return a.agent === b.agent || (own.size > 0 && own.symmetricDifference(other).size === 0);
}

/**
 * Two arms get a difference in `twinAgreement` if they answer the same questions, and are not both flawless twins. A
 * flawless twin counts as agreeing with itself. It needs the traces, which `--no-trace` leaves out. Its verdict never
 * changes the main one, or the exit code of `compare`.
 * @reference Statistics
 */
export function canCompareAgreement(a: AskedArm, b: AskedArm): boolean {
  return [a, b].some(canDifferFromTwin) && asksTheSame(a, b);
}

/** An arm's results, in which a flawless twin agrees with itself. */
export function withOwnAgreement(arm: Arm, results: readonly Result[]): readonly Result[] {
  if (!isTwin(arm) || canDifferFromTwin(arm)) return results;
  return results.map((result) => result.success === null ? result : { ...result, twinAgreement: 1 });
}

export function inheritedTwinNote(agent: string): string {
  return `The twin of ${agent} is inherited: it keeps the original agent's rules, and cannot see the variant's change ` +
    "to the state or the questions. Its score and its answers are no test of that change.";
}
