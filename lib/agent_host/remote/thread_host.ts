import { setImmediate } from "node:timers";
import type { Action, Agent, Context, Observation } from "../../agent/mod.ts";
import { divertLogs, guardProcess, importDefault, messageOf } from "../../input/mod.ts";
import { type ChatReply, checkedChat, checkRequest, type ModelRequest, type Reply } from "../../model/mod.ts";
import { randomFromState } from "../../random/mod.ts";
import { deepFreeze } from "../../scene/mod.ts";
import { type ChildNews, reportChildren } from "../child_processes.ts";
import { changeDecoder, type Changes } from "../codec/changes.ts";
import { copyOfRequest, ownOptions } from "../copies.ts";
import { InlineAgent } from "../hosting.ts";
import { limitMemory, onParentMessage, sendToParent } from "../threads.ts";
import { beforeNextWake, runUntilIdle } from "../time_limit.ts";
import type { AgentMessage, RunnerMessage } from "./protocol.ts";

type Load = { readonly type: "load"; readonly path: string; readonly timeoutS: number; readonly divertsLogs: boolean };
type Start = Extract<RunnerMessage, { type: "start" }>;

let agent: Agent;
let episode: { running: InlineAgent; decode: (changes: Changes) => object; recheck?: Action["recheck"] };
const waiting = new Map<number | undefined, (reply: Reply | ChatReply) => void>();
let asked = 0;
let timeoutS = Infinity;
let isDeciding = false;

const send: (message: AgentMessage | ChildNews) => void = sendToParent;

function contextFor(own: typeof episode, { robot, stepS, latencyS, options, randomState }: Start): Context {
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

function begin(start: Start): void {
  const running = new InlineAgent(() => {
    send({ type: "in_start", value: true });
    return agent.start(contextFor(episode, start));
  }, () => send({ type: "in_start", value: false }));
  episode = { running, decode: changeDecoder() };
}

async function decide(changes: Changes, isRecheck: boolean): Promise<AgentMessage> {
  const own = episode;
  const given = await own.running.decide(
    own.decode(changes) as Observation,
    isRecheck ? own.recheck : undefined,
  ) as Action;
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
      send({ type: "agent", needs: [], options: {}, sources: [], readsConstants: true });
    } else if (message.type === "start") begin(message);
    else if (message.type === "reply") {
      waiting.get(message.id)?.(message.reply);
      waiting.delete(message.id);
    } else {
      isDeciding = true;
      send(await decide(message, message.type === "recheck").finally(() => isDeciding = false));
    }
  } catch (error) {
    send({ type: "fault", message: messageOf(error) });
  }
}

function runTimed(work = (): void => {}): void {
  const isIdle = runUntilIdle(timeoutS, work);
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
