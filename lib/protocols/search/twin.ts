import { type Answers, asString, type ChoiceAnswer, choiceAnswer, type ModelRequest } from "../../model/mod.ts";
import { FURNITURE_PREFIX, ROOM_QUESTION } from "./questions.ts";
import { tableWeights } from "./table.ts";

/** Every kind of furniture that the state lists, with its room. */
function spotsIn(home: string): { room: string; label: string }[] {
  return [...home.matchAll(/^In the (.+?): (.*)\.$/gm)].flatMap(([, room, furniture]) =>
    furniture.replace(/ \(by the [^)]*\)/g, "").split(", ").map((label) => ({ room, label }))
  );
}

function answerBy(options: readonly string[], weightOf: (option: string) => number): ChoiceAnswer {
  const weights = options.some((option) => weightOf(option) > 0) ? options.map(weightOf) : options.map(() => 1);
  const best = options[weights.indexOf(Math.max(...weights))];
  return choiceAnswer(best, Object.fromEntries(options.map((option, i) => [option, weights[i]])));
}

/** The questions state no rule, so the twin looks the item up in ProcTHOR's table. It reads no need and no clue. */
export function twin({ state, questions }: ModelRequest): Answers {
  const [home, ...request] = asString(state).split("\n\n");
  const spots = spotsIn(home);
  const weights = tableWeights(request.join(" "), spots);
  const weightOf = (room: string, label?: string): number =>
    spots.reduce(
      (sum, spot, i) => spot.room === room && (label ?? spot.label) === spot.label ? sum + weights[i] : sum,
      0,
    );
  return Object.fromEntries(
    Object.entries(questions).map(([id, { criteria }]) => {
      const options = Object.keys(criteria!);
      if (id === ROOM_QUESTION) return [id, answerBy(options, (room) => weightOf(room))];
      return [id, answerBy(options, (label) => weightOf(id.slice(FURNITURE_PREFIX.length), label))];
    }),
  );
}
