import { questionsFor } from "../../lib/protocols/relative/questions.ts";
import { twin as driveTwin } from "../../lib/protocols/relative/twin.ts";
import { randomStream } from "../../lib/random/mod.ts";
import { modelServer } from "./server.ts";

/** A server that answers as a twin does, and then lets each flaw replace some answers. */
export function flawedModel(twin, ...flaws) {
  return modelServer((body) => {
    const answers = twin(body);
    const random = randomStream("flawed model", JSON.stringify(body.state));
    const options = (id) => Object.keys(body.questions[id].criteria);
    const say = (id, choice) =>
      answers[id] = typeof choice === "boolean"
        ? { type: "noul", noul: Number(choice) }
        : { type: "choice", choice, probabilities: { [choice]: 1 } };
    const sayAnother = (id) => {
      if ("noul" in answers[id]) return say(id, answers[id].noul < 0.5);
      const others = options(id).filter((option) => option !== answers[id].choice);
      say(id, others[Math.floor(random() * others.length)]);
    };
    for (const flaw of flaws) flaw({ state: body.state, questions: body.questions, answers, random, say, sayAnother });
    return answers;
  });
}

export function turnsWrongWayAtWall({ state, answers, say }) {
  const opposite = { turn_left: "turn_right", turn_right: "turn_left" }[answers["drive.yaw"].choice];
  if (opposite && state.way_to_target.blocked_by === "wall") say("drive.yaw", opposite);
}

/** Follows the rules of `typesafe_drive`, but toward the opening that `choose` takes from the list. */
const steersAt = (choose) => ({ state, answers }) => {
  const way = state.way_to_target;
  if (way.state !== "blocked" || way.open_sides.length === 0) return;
  const narrowed = { ...state, way_to_target: { ...way, open_sides: [choose(way.open_sides)] } };
  Object.assign(answers, driveTwin({ state: narrowed, questions: questionsFor(state) }));
};

export const takesFirstOpening = steersAt(([first]) => first);
