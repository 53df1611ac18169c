import { setImmediate } from "node:timers/promises";
import type { Drive } from "../agent/mod.ts";
import { standStill } from "../control/mod.ts";
import { stepsIn } from "../geometry/mod.ts";
import { TwinFault } from "../model/backends/mod.ts";
import { ModelOutage } from "../model/mod.ts";
import type { Decision, End, Recording, RecordingWriter } from "../recording/mod.ts";
import type { Case, Scene } from "../scene/mod.ts";
import type { World } from "../world/mod.ts";
import { AgentFault, type AgentSession, type DecisionResult } from "../agent_host/agent_session.ts";
import type { Attempts } from "../recording/attempts.ts";
import { yieldToEventLoop } from "./event_loop.ts";
import type { ObservationBuilder } from "../environment/senses.ts";
import type { Observer } from "./observer.ts";
import { type Ending, Recorder } from "./recorder.ts";
import { AgentLost } from "../agent_host/remote/protocol.ts";

export interface LoopSetup {
  readonly scene: Scene;
  readonly testCase: Case;
  readonly world: World;
  readonly observations: ObservationBuilder;
  readonly session: AgentSession;
  readonly attempts: Attempts;
  readonly observer?: Observer;
  readonly writer?: RecordingWriter;
  readonly stopped?: AbortSignal;
}

const LATE_AFTER_S = 0.5;
const DECISIONS_PER_STOP_CHECK = 64;

function endingOf({ action, failure }: DecisionResult): Ending {
  if (action && action.kind !== "drive") return { reason: action.kind };
  if (failure instanceof AgentFault || failure instanceof TwinFault) {
    return { reason: "agent_fault", message: failure.message };
  }
  if (failure instanceof AgentLost) return { reason: "error", message: `The agent was lost: ${failure.message}` };
  if (failure instanceof ModelOutage) return { reason: "error", message: failure.message };
  throw failure;
}

/**
 * Lets a live world run on until the agent has decided. The robot keeps its command for what is left of the hold and a
 * little more; after that the answer is late, and it stands.
 */
async function runUntil(
  deciding: Promise<DecisionResult>,
  recorder: Recorder,
  world: World,
  running: Drive,
  owedSteps: number,
  stepS: number,
): Promise<DecisionResult> {
  const keptSteps = owedSteps + stepsIn(LATE_AFTER_S, stepS);
  const settled = deciding.then(() => true, () => true);
  // An answer that needs no server is in before the next turn of the event loop.
  for (let steps = 0; !recorder.ending && !await Promise.race([settled, setImmediate(false)]); steps++) {
    if (steps >= keptSteps) recorder.excusedS += stepS;
    await recorder.run(steps < keptSteps ? running : standStill(), 1);
  }
  if (recorder.ending) world.halt?.();
  return await deciding;
}

/** Drives one episode to its end. It throws only what must stop the whole run. */
export async function runEpisodeLoop(
  { scene, testCase, world, observations, session, attempts, observer, writer, stopped }: LoopSetup,
): Promise<Recording> {
  const recorder = new Recorder(scene, testCase, world, observer);
  const decisions: Decision[] = [];
  const { stepS } = scene;
  /** The command in force, and how many steps of its hold are left to run while the agent decides. */
  let running: Drive = standStill();
  let owedSteps = 0;
  try {
    if (observer) await recorder.waitWhilePaused();
    while (!recorder.ending) {
      const step = recorder.steps.length - 1;
      attempts.priority = recorder.leftS;
      const deciding = session.decide(observations.observe(world.state, world.scan));
      let turn = !(deciding instanceof Promise)
        ? deciding
        : await (world.isLive ? runUntil(deciding, recorder, world, running, owedSteps, stepS) : deciding);
      const lateSteps = turn.delayS > 0 && !world.isLive ? stepsIn(turn.delayS, stepS) : 0;
      const waiting = turn.action &&
        recorder.run(running, step + Math.max(lateSteps, owedSteps) - (recorder.steps.length - 1));
      if (waiting) await waiting;
      const appliedStep = recorder.steps.length - 1;
      const isOverrun = owedSteps > 0 && appliedStep - step > owedSteps;
      if (turn.recheck && !recorder.ending) {
        const checking = session.recheck(turn, observations.observe(world.state, world.scan));
        turn = checking instanceof Promise ? await checking : checking;
      }
      const { action, calls, instruction } = turn;
      const events = isOverrun ? [...turn.events ?? [], "overrun"] : turn.events;
      decisions.push({
        type: "decision",
        step,
        appliedStep: appliedStep > step ? appliedStep : undefined,
        action,
        calls,
        events,
        instruction,
      });
      writer?.catchUp(recorder.steps, decisions);
      observer?.decided(decisions.at(-1)!, decisions.length - 1, recorder.steps[step].timeS);
      if (action?.kind !== "drive") {
        recorder.end(endingOf(turn));
        break;
      }
      const holdSteps = stepsIn(action.holdS ?? 0, stepS);
      running = action;
      owedSteps = action.overlaps ? holdSteps : 0;
      const holding = recorder.run(action, holdSteps - owedSteps);
      if (holding) await holding;
      if (decisions.length % DECISIONS_PER_STOP_CHECK === 0) {
        await yieldToEventLoop();
        if (stopped?.aborted && !recorder.ending) {
          recorder.end({ reason: "error", message: `Stopped: ${stopped.reason}` });
        }
      }
    }
  } finally {
    world.halt?.();
    session.end();
  }
  const excusedS = world.isLive ? recorder.excusedS + (world.lostS ?? 0) : undefined;
  const ending: Ending = world.doubt === undefined ? recorder.ending! : { reason: "error", message: world.doubt };
  const end: End = { type: "end", ...ending, attempts: attempts.count, excusedS, warning: session.warning };
  return { steps: recorder.steps, decisions, end };
}
