import { type Backend, twinBackend } from "../model/backends/mod.ts";
import { type Answers, type ModelRequest, sureChoice, sureNoul } from "../model/mod.ts";
import { Attempts } from "../recording/attempts.ts";
import type { Recording } from "../recording/mod.ts";
import { driveEpisode, type EpisodeSetup } from "./episode.ts";

/** What an episode would ask of a model. */
export interface DryRun {
  readonly requests: readonly ModelRequest[];
  readonly recording: Recording;
  /** How many times as long the episode would be if it ran to its time limit. */
  readonly stretch: number;
}

/** For an agent with no twin, any valid answer shows how often it asks and how much it sends. */
function firstOptions({ questions }: ModelRequest): Answers {
  return Object.fromEntries(
    Object.entries(questions).map(([id, { type, criteria = {} }]) => {
      const offered = Object.keys(criteria);
      if (type === "choice") return [id, sureChoice(offered[0], offered)];
      return [id, type === "noul" ? sureNoul(false) : { type, score: 0 }];
    }),
  );
}

/** Drives an episode in memory with the twin in the model's place, and keeps what it asks. */
export async function dryRun(setup: EpisodeSetup): Promise<DryRun> {
  const attempts = new Attempts();
  const twin = twinBackend(setup.agent.definition.twin ?? firstOptions, attempts);
  const requests: ModelRequest[] = [];
  const ask: Backend["ask"] = (request) => {
    requests.push(request);
    return twin.ask(request);
  };
  const recording = await driveEpisode({ ...setup, backend: { ...twin, ask }, attempts });
  const drivenS = recording.steps.at(-1)!.timeS;
  return { requests, recording, stretch: drivenS > 0 ? Math.max(1, setup.task.timeLimitS() / drivenS) : 1 };
}
