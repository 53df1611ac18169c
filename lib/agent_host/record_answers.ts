import type { Call } from "../model/backends/mod.ts";
import type { RecordedAnswers } from "../recording/mod.ts";

/** A call's answers as a recording keeps them. */
export function recordAnswers(
  { answers, withoutProbabilities }: Pick<Call, "answers" | "withoutProbabilities">,
): RecordedAnswers {
  return Object.fromEntries(
    Object.entries(answers).map(([id, answer]) => {
      const isStated = withoutProbabilities.includes(id) || undefined;
      if (answer.type === "score") return [id, { score: answer.score }];
      if (answer.type === "noul") return [id, { noul: answer.noul, isStated }];
      const probabilities = Object.values(answer.probabilities).map((value) => Math.round(value * 1e6) / 1e6);
      const options = Object.keys(answer.probabilities);
      return [id, { choice: answer.choice, options, probabilities: isStated ? undefined : probabilities }];
    }),
  );
}
