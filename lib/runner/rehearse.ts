import { type Answers, likelyTokens, type ModelRequest, sureChoice, sureNoul } from "../model/mod.ts";
import type { Arm, EpisodeKey, RunSettings } from "../recording/mod.ts";
import type { Scene } from "../scene/mod.ts";
import { loadDriver } from "./agents.ts";
import { Attempts } from "./attempts.ts";
import { twinCaller } from "./caller.ts";
import type { Caller } from "./pilot.ts";
import { timeLimitS } from "./tape.ts";
import { driveTrial } from "./trial.ts";

/** What an episode would ask of a model. */
export interface Rehearsal {
  readonly calls: number;
  readonly tokens: number;
  /** The calls that it would make, at the same rate, by its time limit. */
  readonly mostCalls: number;
}

/** For an agent with no twin, any valid answer shows how often it asks and how much it sends. */
function firstOptions({ questions }: ModelRequest): Answers {
  return Object.fromEntries(
    Object.entries(questions).map(([id, { type, criteria = {} }]) => {
      const offered = Object.keys(criteria);
      return [
        id,
        type === "choice" ? sureChoice(offered[0], offered) : type === "noul" ? sureNoul(false) : { type, score: 0 },
      ];
    }),
  );
}

/** Drives an episode in memory with the twin in the model's place, and counts what it asks. */
export async function rehearse(
  arm: Arm,
  key: EpisodeKey,
  scene: Scene,
  { latency = 0, instructions }: RunSettings,
  patienceS: number,
): Promise<Rehearsal> {
  const driver = await loadDriver(arm),
    attempts = new Attempts(),
    answer = twinCaller(driver.agent.twin ?? firstOptions, attempts);
  const task = scene.cases.find(({ id }) => id === key.case)!, latencyS = latency === "measured" ? 0 : latency;
  let tokens = 0;
  const call: Caller = (request) => {
    tokens += likelyTokens(request);
    return answer(request);
  };
  const { steps } = await driveTrial({
    key,
    arm,
    driver,
    scene,
    task,
    call,
    attempts,
    latencyS,
    instructions,
    patienceS,
  });
  const calls = attempts.count, drivenS = steps.at(-1)!.timeS;
  return { calls, tokens, mostCalls: Math.max(calls, drivenS > 0 ? calls * timeLimitS(scene, task) / drivenS : 0) };
}
