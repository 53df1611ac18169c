import type { Decision, RecordedChoice, Shadow } from "../../recording/mod.ts";
import { answerPairs, pickOf } from "./answers.ts";

/** A choice for which it is known how often its first option should win. */
export interface OrderedChoice {
  readonly isFirst: boolean;
  readonly chance: number;
  /** The first option's probability less that chance; undefined where the server gave none. */
  readonly pull?: number;
}

const LEAST_EXCESS = 0.1;
const LEAST_STANDARD_ERRORS = 3;
/** Keeps a handful of choices from being flagged where chance is near 0. */
const LEAST_VARIANCE = 0.1;

/** Whether two offers of a question ever list their common options in different orders. */
function isShuffled(choices: readonly RecordedChoice[]): boolean {
  const common = (own: RecordedChoice, other: RecordedChoice): string =>
    own.options.filter((key) => other.options.includes(key)).join();
  return choices.some((choice, i) => i > 0 && common(choice, choices[i - 1]) !== common(choices[i - 1], choice));
}

export function orderedChoices(decisions: readonly Decision[], shadows: readonly Shadow[]): OrderedChoice[] {
  const choices = answerPairs(decisions, shadows).filter(({ own }) => "choice" in own);
  return [...Map.groupBy(choices, ({ question }) => question).values()].flatMap((pairs) => {
    const owns = pairs.map(({ own }) => own as RecordedChoice);
    // Where the order is fixed the first option may be the right one, and only the twin can say how often.
    const isByChance = isShuffled(owns) && new Set(owns.map(({ options }) => options[0])).size > 1;
    return pairs.filter(({ twin }) => isByChance || twin).map(({ own, twin }) => {
      const { choice, options, probabilities } = own as RecordedChoice;
      const chance = isByChance ? 1 / options.length : Number(pickOf(twin!) === options[0]);
      return { isFirst: choice === options[0], chance, pull: probabilities && probabilities[0] - chance };
    });
  });
}

/**
 * An arm favours the first option if its rate exceeds the expected one by both {@link LEAST_EXCESS} and
 * {@link LEAST_STANDARD_ERRORS} standard errors.
 * @reference Statistics
 */
export function favoursFirstOption(rate: number | null, chance: number | null, choices: number): boolean {
  if (rate === null || chance === null) return false;
  const error = Math.sqrt(Math.max(LEAST_VARIANCE, chance * (1 - chance)) / choices);
  return rate - chance > Math.max(LEAST_EXCESS, LEAST_STANDARD_ERRORS * error);
}
