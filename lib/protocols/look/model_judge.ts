import type { Context } from "../../agent/mod.ts";
import { toPicture } from "../../control/mod.ts";
import type { ChoiceAnswer, ChoiceQuestion } from "../../model/mod.ts";
import { CLOSE, cropOf, WIDE } from "./crop.ts";
import type { Judge } from "./looker.ts";
import { detailQuestion, kindQuestion, PICTURE_STATE, wantedQuestion } from "./questions.ts";
import { detailsOf, kindsFor } from "./request.ts";

/**
 * `typesafe_look` asks these choices. Each goes by its likeliest option, since any threshold would suit some models and
 * not others.
 *
 * - `wanted`, once, of the request. The options are 24 usual kinds, and any other that it names.
 * - `kind`, of a crop of each thing. The options are the same, and `wall`.
 * - `color`, `room` or `neighbour`, of a thing of the wanted kind, if the request has such a detail. The options are 12
 *   colours, 8 rooms or the other kinds, and the last two get a wider crop.
 *
 * @reference ObjectNav
 */
export function modelJudge({ ask }: Pick<Context, "ask">): Judge {
  let wanted: ChoiceAnswer | undefined;
  return async ({ request, camera }, thing) => {
    const askOfPicture = async (id: string, question: ChoiceQuestion, scale: number): Promise<ChoiceAnswer> => {
      const images = { picture: toPicture(camera, cropOf(camera, thing, scale)) };
      return (await ask({ state: PICTURE_STATE, images, questions: { [id]: question } })).answers[id];
    };
    wanted ??= (await ask({ state: request, questions: { wanted: wantedQuestion(kindsFor(request)) } })).answers.wanted;
    const kind = await askOfPicture("kind", kindQuestion(kindsFor(request)), CLOSE);
    let chance = Object.entries(wanted.probabilities).reduce((sum, [name, p]) => sum + p * kind.probabilities[name], 0);
    let isFit = kind.choice === wanted.choice;
    for (const detail of detailsOf(request, wanted.choice)) {
      if (kind.choice !== wanted.choice) {
        chance /= detail.options.length;
        continue;
      }
      const question = detailQuestion(detail.id, wanted.choice, detail.options);
      const answer = await askOfPicture(detail.id, question, detail.id === "color" ? CLOSE : WIDE);
      chance *= answer.probabilities[detail.wanted];
      isFit &&= answer.choice === detail.wanted;
    }
    return { isFit, chance };
  };
}
