import { setTimeout as sleep } from "node:timers/promises";
import type { Sending } from "../agent_host/mod.ts";
import type { Environment } from "../environment/mod.ts";
import type { Backend } from "../model/backends/mod.ts";
import type { ModelRequest } from "../model/mod.ts";
import type { Arm, Decision, EpisodeKey, Recording } from "../recording/mod.ts";
import type { Observation, Task } from "../task/mod.ts";
import type { WorldState } from "../world/mod.ts";

const PAUSE_POLL_MS = 20;

/** Watches one episode at a time. It may hold the world back. */
export interface Observer {
  /** While it is set, nothing moves. */
  readonly isPaused: boolean;
  begin(key: EpisodeKey, arm: Arm, task: Task, start: WorldState): void;
  stepped(state: WorldState): Promise<void>;
  /** What the agent is about to decide on. */
  observed(observation: Observation): void;
  asked(sending: Sending): void;
  /** `attempt` is the number that the decision's call will have. A chat's turn is in the call itself. */
  answered(request: ModelRequest, attempt: number): void;
  decided(decision: Decision, index: number, timeS: number): void;
  ended(recording: Recording): Promise<void>;
}

/** An observer, and what it is to call the episode. */
export interface Watch {
  readonly observer: Observer;
  readonly key: EpisodeKey;
  readonly arm: Arm;
}

/** An external robot is held at rest, and its clock, which runs on, is excused. */
async function waitWhilePaused(observer: Observer, environment: Environment): Promise<void> {
  while (observer.isPaused) {
    const fromMs = performance.now();
    environment.world.halt?.();
    await sleep(PAUSE_POLL_MS);
    if (environment.world.isLive) environment.excuse((performance.now() - fromMs) / 1000);
  }
}

export function watchedBackend({ observer }: Watch, backend: Backend): Backend {
  return {
    ...backend,
    async ask(request) {
      const call = await backend.ask(request);
      observer.answered(request, call.attempts[0]);
      return call;
    },
  };
}

export async function showStart({ observer, key, arm }: Watch, task: Task, environment: Environment): Promise<void> {
  observer.begin(key, arm, task, environment.world.state);
  await waitWhilePaused(observer, environment);
}

export async function showStep({ observer }: Watch, environment: Environment): Promise<void> {
  await observer.stepped(environment.world.state);
  if (!environment.ending) await waitWhilePaused(observer, environment);
}
