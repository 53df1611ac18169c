import type { RecordedAnswer } from "../../recording/mod.ts";
import { decimal, percent } from "../tables/format.ts";
import type { CallView, DecisionView } from "./report_types.ts";

/** A picture that a model was sent, with the call that answered it. */
export interface SentPicture {
  /** Its name in the episode's folder. */
  readonly file: string;
  readonly decision: DecisionView;
  readonly call: CallView;
}

export function picturesSentAt(decisions: readonly DecisionView[]): SentPicture[] {
  return decisions.flatMap((decision) =>
    (decision.calls ?? []).flatMap((call) => (call.pictures ?? []).map((file) => ({ file, decision, call })))
  );
}

function answerText(answer: RecordedAnswer): string {
  if ("score" in answer) return `level ${decimal(answer.score)}`;
  if ("noul" in answer) return answer.noul >= 0.5 ? "yes" : "no";
  const probability = answer.probabilities?.[answer.options.indexOf(answer.choice)];
  return probability === undefined ? answer.choice : `${answer.choice} ${percent(probability)}`;
}

/** What a model made of a call, in one line. */
export function replyText({ answers, turn }: CallView): string {
  if (turn) return turn.toolCalls.join(", ") || turn.text;
  return Object.values(answers).map(answerText).join(", ");
}
