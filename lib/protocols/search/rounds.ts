import { type Answers, type ChoiceAnswer, choiceAnswer, type ChoiceQuestion } from "../../model/mod.ts";
import { MAX_OPTIONS } from "./questions.ts";

type Choices = Record<string, ChoiceQuestion>;

function withOptions(question: ChoiceQuestion, options: readonly string[]): ChoiceQuestion {
  return { ...question, criteria: Object.fromEntries(options.map((option) => [option, question.criteria[option]])) };
}

/** As few groups as the limit allows, and of like sizes, so that none is left with a single option. */
function groupsOf({ criteria }: ChoiceQuestion): string[][] {
  const options = Object.keys(criteria);
  const count = Math.ceil(options.length / MAX_OPTIONS);
  return [...Map.groupBy(options, (_, i) => Math.floor(i * count / options.length)).values()];
}

function likeliest(chances: Readonly<Record<string, number>>): string {
  return Object.keys(chances).reduce((best, option) => chances[option] > chances[best] ? option : best);
}

/** An option's weight is its odds against its group's winner, times that winner's chance in the final. */
function joined(groups: readonly ChoiceAnswer[], final: ChoiceAnswer): ChoiceAnswer {
  const weights = groups.flatMap(({ probabilities }) => {
    const winner = likeliest(probabilities);
    const scale = final.probabilities[winner] / probabilities[winner];
    return Object.entries(probabilities).map(([option, chance]) => [option, chance * scale]);
  });
  return choiceAnswer(final.choice, Object.fromEntries(weights));
}

/**
 * Asks choices of any length, and gives every option a chance. Where none has over {@link MAX_OPTIONS} options, that
 * takes one request. A longer one is asked a group at a time, and then once more among the groups' winners.
 *
 * @reference Search
 */
export async function askInRounds(questions: Choices, ask: (questions: Choices) => Promise<Answers>): Promise<Answers> {
  const rounds: Choices[] = [];
  for (const [id, question] of Object.entries(questions)) {
    for (const [i, group] of groupsOf(question).entries()) {
      rounds[i] = { ...rounds[i], [id]: withOptions(question, group) };
    }
  }
  const replies: Answers[] = [];
  for (const round of rounds) replies.push(await ask(round));
  if (rounds.length === 1) return replies[0];

  const longIds = Object.keys(rounds[1]);
  const groupAnswers = (id: string): ChoiceAnswer[] =>
    replies.filter((_, i) => id in rounds[i]).map((answers) => answers[id] as ChoiceAnswer);
  const winners = (id: string): string[] => groupAnswers(id).map(({ probabilities }) => likeliest(probabilities));
  const finalQuestions = longIds.map((id) => [id, withOptions(questions[id], winners(id))]);
  const finals = await askInRounds(Object.fromEntries(finalQuestions), ask);
  const longAnswers = longIds.map((id) => [id, joined(groupAnswers(id), finals[id] as ChoiceAnswer)]);
  return { ...replies[0], ...Object.fromEntries(longAnswers) };
}
