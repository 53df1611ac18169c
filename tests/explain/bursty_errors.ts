import { findPatterns, stateFields } from "../../lib/explain/findings/mod.ts";
import { round } from "../../lib/geometry/mod.ts";
import { randomStream } from "../../lib/random/mod.ts";

const FIELDS = ["a", "b", "c", "d", "e", "f"];

/**
 * 12 episodes of 40 decisions, whose six numbers and one word drift slowly. A fifth of the answers are wrong, in bursts
 * of the given mean length that ignore the state. Where `a` is at least 0.5, the fault adds mistakes at its own rate.
 * `drift` is a number's step at each decision, as a share of its standard deviation.
 */
function burstyAnswers(random, { burstLength, faultRate = 0, drift = 0.31 }) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const oneOf = (...values) => values[Math.floor(random() * values.length)];
  return Array.from({ length: 12 }).flatMap((_, episode) => {
    const state = { ...Object.fromEntries(FIELDS.map((field) => [field, normal()])), way: oneOf("open", "wall") };
    let twinPick = oneOf("left", "right", "ahead");
    let isInBurst = random() < 0.2;
    return Array.from({ length: 40 }, () => {
      for (const field of FIELDS) state[field] = Math.sqrt(1 - drift ** 2) * state[field] + drift * normal();
      const shown = { ...state, ...Object.fromEntries(FIELDS.map((field) => [field, round(state[field], 1)])) };
      if (random() < 0.1) state.way = oneOf("open", "wall");
      if (random() < 0.2) twinPick = oneOf("left", "right", "ahead");
      isInBurst = isInBurst ? random() >= 1 / burstLength : random() < 0.25 / burstLength;
      const isWrong = isInBurst || (shown.a >= 0.5 && random() < faultRate);
      return {
        fields: stateFields(shown),
        twinPick,
        isWrong,
        key: { arm: "m", scene: "s", case: `${episode}`, seed: 0 },
      };
    });
  });
}

/** How many of some seeded trials give a finding. With a fault, only a finding that names its field counts. */
export function trialsWithFinding(trials, { questions = 1, ...errors }) {
  return Array.from({ length: trials }).filter((_, trial) => {
    const random = randomStream("bursty errors", trial, errors.burstLength, errors.drift ?? 0);
    const byQuestion = new Map(Array.from({ length: questions }, (_, i) => [`q${i}`, burstyAnswers(random, errors)]));
    return findPatterns(byQuestion).some(({ when }) => !errors.faultRate || when.some(({ field }) => field === "a"));
  }).length;
}
