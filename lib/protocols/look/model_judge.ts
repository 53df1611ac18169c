import type { Context } from "../../agent/mod.ts";
import { toPicture } from "../../control/mod.ts";
import type { ChoiceAnswer, ChoiceQuestion } from "../../model/mod.ts";
import { CLOSE, cropOf } from "./crop.ts";
import type { Judge } from "./looker.ts";
import { detailsOf, kindQuestion, PICTURE_STATE, wantedQuestion } from "./questions.ts";

/**
 * Has the model say which kind the request wants, what each thing is, and of a thing of that kind whether each detail
 * fits. It goes by the likeliest option, since any threshold would suit some models and not others.
 */
export function modelJudge({ ask }: Pick<Context, "ask">): Judge {
  let wanted: ChoiceAnswer | undefined;
  return async ({ request, camera }, thing) => {
    const askOfPicture = async (id: string, question: ChoiceQuestion, scale: number): Promise<ChoiceAnswer> => {
      const images = { picture: toPicture(camera, cropOf(camera, thing, scale)) };
      return (await ask({ state: PICTURE_STATE, images, questions: { [id]: question } })).answers[id];
    };
    wanted ??= (await ask({ state: request, questions: { wanted: wantedQuestion(request) } })).answers.wanted;
    const kind = await askOfPicture("kind", kindQuestion(request), CLOSE);
    let chance = Object.entries(wanted.probabilities).reduce((sum, [name, p]) => sum + p * kind.probabilities[name], 0);
    let isFit = kind.choice === wanted.choice;
    for (const detail of detailsOf(request, wanted.choice)) {
      if (kind.choice !== wanted.choice) {
        chance /= Object.keys(detail.question.criteria).length;
        continue;
      }
      const answer = await askOfPicture(detail.id, detail.question, detail.scale);
      chance *= answer.probabilities[detail.wanted];
      isFit &&= answer.choice === detail.wanted;
    }
    return { isFit, chance };
  };
}
