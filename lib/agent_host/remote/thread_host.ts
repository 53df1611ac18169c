import { setImmediate } from "node:timers";
import type { Action, Agent, Context, Observation, Policy } from "../../agent/mod.ts";
import { divertLogs, guardProcess, importDefault, messageOf } from "../../input/mod.ts";
import { type ChatReply, checkedChat, checkRequest, type ModelRequest, type Reply } from "../../model/mod.ts";
import { randomFromState } from "../../random/mod.ts";
import { deepFreeze } from "../../scene/mod.ts";
import { checkPolicy } from "../agent_types.ts";
import { type ChildNews, reportChildren } from "../child_processes.ts";
import { copyOfRequest, ownOptions } from "../copies.ts";
import { limitMemory, onParentMessage, sendToParent } from "../threads.ts";
import { beforeNextWake, runUntilIdle } from "../time_limit.ts";
import type { AgentMessage, RunnerMessage } from "./protocol.ts";

type Load = { readonly type: "load"; readonly path: string; readonly timeoutS: number; readonly divertsLogs: boolean };
type Start = Extract<RunnerMessage, { type: "start" }>;

let agent: Agent;
let episode: { start: Start; policy?: Policy; recheck?: Action["recheck"]; last?: Observation };
const waiting = new Map<number | undefined, (reply: Reply | ChatReply) => void>();
let asked = 0;
let timeoutS = Infinity;
let isDeciding = false;

function send(message: AgentMessage | ChildNews): void {
  sendToParent(message);
}

function contextFor(own: typeof episode): Context {
  const { robot, stepS, latencyS, options, randomState } = own.start;
  const call = (type: "ask" | "chat", request: object): Promise<Reply | ChatReply> =>
    new Promise((resolve) => {
      if (own !== episode) return;
      asked++;
      waiting.set(asked, resolve);
      send({ type, id: asked, request });
    });
  const ask = (request: ModelRequest): Promise<unknown> => {
    checkRequest(request);
    return call("ask", copyOfRequest(request));
  };
  const note = (event: string): void => {
    if (own === episode) send({ type: "note", event: String(event) });
  };
  return {
    robot: deepFreeze(robot),
    stepS,
    latencyS,
    options: ownOptions(agent, options),
    random: randomFromState(randomState),
    ask: ask as Context["ask"],
    chat: (request) => call("chat", checkedChat(request)) as Promise<ChatReply>,
    note,
  };
}

/** Puts back what was left out as unchanged. Agents cache by the map's and the target's identity. */
function complete(given: Partial<Observation>): Observation {
  const { last } = episode;
  const whole = { ...given } as { -readonly [Name in keyof Observation]: Observation[Name] };
  if (last?.map ?? given.map) whole.map = last?.map ?? deepFreeze(given.map!);
  if (given.seen) {
    whole.seen = last?.seen && given.seen.length === 0
      ? last.seen
      : Object.freeze([...last?.seen ?? [], ...deepFreeze(given.seen)]);
  }
  if (given.scan) {
    whole.scan = { ...given.scan, anglesRad: Object.freeze(given.scan.anglesRad ?? last!.scan.anglesRad) };
  }
  if (given.goal) {
    const { target } = given.goal;
    whole.goal = {
      ...given.goal,
      target: last?.goal.target ?? whole.map?.find(({ id }) => id === target.id) ?? deepFreeze(target),
    };
  }
  episode.last = whole;
  return { ...whole };
}

async function start(own: typeof episode): Promise<Policy> {
  send({ type: "in_start", value: true });
  const policy = checkPolicy(await agent.start(contextFor(own)));
  send({ type: "in_start", value: false });
  return policy;
}

async function decide(observation: Observation, isRecheck: boolean): Promise<AgentMessage> {
  const own = episode;
  own.policy ??= await start(own);
  const given = await (isRecheck ? own.recheck! : own.policy)(observation);
  if (!(given instanceof Object)) return { type: "action", action: given };
  const { recheck, ...action } = given;
  own.recheck = recheck;
  for (const [field, value] of Object.entries(action)) {
    // A function cannot be sent, and its field's name may be a misspelling.
    if (typeof value === "function") Reflect.set(action, field, null);
  }
  return { type: "action", action, hasRecheck: recheck !== undefined };
}

async function hear(message: RunnerMessage | Load): Promise<void> {
  try {
    if (message.type === "load") {
      timeoutS = message.timeoutS;
      if (message.divertsLogs) divertLogs();
      agent = (await importDefault({ what: "agent" }, message)).default as Agent;
      send({ type: "agent", needs: [], options: {}, sources: [] });
    } else if (message.type === "start") episode = { start: message };
    else if (message.type === "reply") {
      waiting.get(message.id)?.(message.reply);
      waiting.delete(message.id);
    } else {
      isDeciding = true;
      send(await decide(complete(message.observation), message.type === "recheck").finally(() => isDeciding = false));
    }
  } catch (error) {
    send({ type: "fault", message: messageOf(error) });
  }
}

function runTimed(begin = (): void => {}): void {
  const isIdle = runUntilIdle(timeoutS, begin);
  // A model's reply comes as a message, and is timed as one.
  if (isIdle && isDeciding && waiting.size === 0) beforeNextWake(runTimed);
}

guardProcess();
reportChildren(send);
limitMemory();
onParentMessage((message: RunnerMessage | Load) => {
  // Messages may be delivered from within a promise's callback.
  setImmediate(() => runTimed(() => hear(message)));
});
