import type { Observation } from "../agent/mod.ts";
import { AgentSession, type SessionSetup } from "../agent_host/mod.ts";
import { type Ending, Environment, type Move } from "../environment/mod.ts";
import type { Backend } from "../model/backends/mod.ts";
import { greyPart, withGreyPictures, withPicturesAs } from "../model/mod.ts";
import { Attempts, type End, type Recording, type RecordingWriter } from "../recording/mod.ts";
import { loadCamera, needsCamera } from "../sensors/mod.ts";
import type { World } from "../world/mod.ts";
import { NO_MODEL } from "./backend.ts";
import { yieldToEventLoop } from "./event_loop.ts";
import { showStart, showStep, type Watch, watchedBackend } from "./observer.ts";
import { TimedAgent, type Timing } from "./timed_agent.ts";

/** All that settles an episode. With only a task, an agent and a seed, it is driven in memory with no model. */
export interface EpisodeSetup extends Omit<SessionSetup, "backend">, Timing {
  readonly backend?: Backend;
  /** Where the backend keeps its attempts. */
  readonly attempts?: Attempts;
  /** Whether the backend gets a grey picture in the place of each of the agent's. */
  readonly isBlind?: boolean;
  /** By default, our simulator. */
  readonly world?: World;
  readonly watch?: Watch;
  readonly writer?: RecordingWriter;
}

/** Reading the clock at every decision would slow the fastest agents. */
const DECISIONS_PER_STOP_CHECK = 64;

function endOf(environment: Environment, attempts: Attempts, session: AgentSession): End {
  const { ending, world, excusedS } = environment;
  const scored: Ending = world.doubt === undefined ? ending! : { reason: "error", message: world.doubt };
  return {
    type: "end",
    ...scored,
    attempts: attempts.count,
    excusedS: world.isLive ? excusedS : undefined,
    warning: session.warning,
    toolResults: scored.reason === "error" ? undefined : session.lastResults?.(environment.observe()),
  };
}

/** Drives one episode to its end. It throws only what must stop the whole run. */
export async function driveEpisode(setup: EpisodeSetup): Promise<Recording> {
  const { task, seed, world, watch, writer, stopped, cancelled, backend = NO_MODEL, attempts = new Attempts() } = setup;
  if (needsCamera(setup.agent.needs)) await loadCamera();
  const onStep = watch && (() => showStep(watch, environment));
  const environment: Environment = new Environment({ task, needs: setup.agent.needs, seed, world, onStep });
  const answering = watch ? watchedBackend(watch, backend) : backend;
  const ask: Backend["ask"] = (request) => {
    attempts.priority = environment.leftS;
    return answering.ask(setup.isBlind ? withGreyPictures(request) : request);
  };
  const chat: Backend["chat"] = (request) => {
    attempts.priority = environment.leftS;
    return answering.chat(setup.isBlind ? withPicturesAs(request, greyPart()) : request);
  };
  const onSend = watch?.observer.asked.bind(watch.observer);
  const session = new AgentSession({ ...setup, onSend, backend: { ...backend, ask, chat } });
  const agent = new TimedAgent(session, environment, setup, () => {
    const decision = agent.decisions.at(-1)!;
    writer?.catchUp(environment.steps, agent.decisions);
    watch?.observer.decided(decision, agent.decisions.length - 1, environment.steps[decision.step].timeS);
  });

  const decideUnlessStopped = async (observation: Observation, pause: Promise<void>): Promise<Move> => {
    await pause;
    return stopped?.aborted ? { reason: "error", message: `Stopped: ${stopped.reason}` } : agent.decide(observation);
  };
  const yieldIfDue = (): Promise<void> | undefined => {
    const made = agent.decisions.length;
    const isDue = cancelled?.aborted || (made > 0 && made % DECISIONS_PER_STOP_CHECK === 0);
    return isDue ? yieldToEventLoop() : undefined;
  };
  const pauseIfDue = session.pause ?? yieldIfDue;
  const decide = (observation: Observation): Promise<Move> => {
    watch?.observer.observed(observation);
    const pause = pauseIfDue();
    return pause ? decideUnlessStopped(observation, pause) : agent.decide(observation);
  };

  try {
    let observation = environment.reset();
    if (watch) await showStart(watch, task, environment);
    while (!environment.ending) observation = await environment.step(await decide(observation));
  } finally {
    environment.world.halt?.();
    await session.end();
  }
  const end = endOf(environment, attempts, session);
  if (end.reason !== "error") end.measures = task.measure(environment.steps);
  return { steps: environment.steps, decisions: agent.decisions, end };
}
