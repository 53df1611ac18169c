import type { Context } from "../../agent/mod.ts";
import type { Questions } from "../../model/mod.ts";
import { drawArrows } from "./picture.ts";
import type { Chooser } from "./policy.ts";
import { ARRIVED, moveQuestion, stateOf, STOP_QUESTION } from "./questions.ts";

/** Asks both questions in one request, so that the picture is read once. Each goes by its likeliest option. */
export function modelChooser({ ask }: Pick<Context, "ask">): Chooser {
  return async (situation) => {
    const { view, moves } = situation;
    // A choice needs two options.
    const questions: Questions = { ...moves.length > 1 && { move: moveQuestion(moves) }, stop: STOP_QUESTION };
    const images = { picture: drawArrows(view.camera, moves) };
    const { answers: { move, stop } } = await ask({ state: stateOf(situation), images, questions });
    const picked = move?.type === "choice" ? move : { choice: moves[0].name, probabilities: { [moves[0].name]: 1 } };
    return {
      move: moves.find(({ name }) => name === picked.choice)!,
      stops: stop.type === "choice" && stop.choice === ARRIVED,
      chances: picked.probabilities,
    };
  };
}

/**
 * `arrows_random` takes each move with the same chance, and is as likely to stop at any one of its picks as at another.
 *
 * @reference ObjectNav
 */
export function randomChooser({ random }: Pick<Context, "random">): Chooser {
  return ({ moves, picksLeft }) => ({
    move: moves[Math.floor(random() * moves.length)],
    stops: random() < 1 / picksLeft,
    chances: Object.fromEntries(moves.map(({ name }) => [name, 1 / moves.length])),
  });
}
