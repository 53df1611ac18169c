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
    for (const flaw of flaws) flaw({ state: body.state, answers, random, say, sayAnother });
    return answers;
  });
}

export function turnsWrongWayAtWall({ state, answers, say }) {
  const opposite = { turn_left: "turn_right", turn_right: "turn_left" }[answers["drive.yaw"].choice];
  if (opposite && state.way_to_target.blocked_by === "wall") say("drive.yaw", opposite);
}
