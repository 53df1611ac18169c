import { isBadInput, quote, refuse } from "../input/mod.ts";
import {
  type Backend,
  type Call,
  type CallFacts,
  type ChatCall,
  defaultModel,
  modelBackend,
  resolveEndpoint,
} from "../model/backends/mod.ts";
import {
  type Api,
  armSpec,
  type ChatRequest,
  countPictures,
  greyPart,
  isTwin,
  ModelOutage,
  type ModelRequest,
  type ModelSpec,
  usesServer,
} from "../model/mod.ts";
import { Attempts } from "../recording/mod.ts";
import { printedNames } from "../report/mod.ts";
import { RunStop } from "./execute/stop.ts";
import { checkModels, openClients, warnOfUnusedReadout } from "./options/models.ts";
import type { EvaluateOptions } from "./options/options.ts";
import { parseOptions, type Settings } from "./options/settings.ts";
import { forecast } from "./evaluate.ts";
import type { ArmEstimate } from "./plan/estimate.ts";

/** What came of sending one request to one model. */
export interface Checkup {
  readonly spec: ModelSpec;
  /** The server's address, or the name of an `hf:` model. */
  readonly server: string;
  /** What the suite would use, where the request is an agent's own. */
  readonly estimate?: ArmEstimate;
  /** An outage or a refusal, where there was no answer. */
  readonly call: Call | ChatCall | Error;
  /** Where the agent offers tools, and the server answered: whether it called one. */
  readonly callsTools?: boolean;
  /** Where the agent sends pictures, and the server answered: whether anything shows that the model was given one. */
  readonly sees?: boolean;
}

interface Probe {
  readonly model: string;
  readonly api?: Api;
  readonly request: ModelRequest | ChatRequest;
  readonly usesCamera?: boolean;
  readonly estimate?: ArmEstimate;
}

const SMALL_REQUEST: ModelRequest = {
  state: "A robot stands in a corridor. The way ahead is clear, and there is a wall behind it.",
  questions: {
    way: {
      type: "choice",
      instructions: "Which way can the robot drive?",
      criteria: { ahead: "Forward", behind: "Backward" },
    },
  },
};

const TOOL_REQUEST: ChatRequest = {
  messages: [{ role: "user", content: "Call the tool stop_robot now." }],
  tools: [{
    type: "function",
    function: { name: "stop_robot", description: "Stops the robot.", parameters: { type: "object", properties: {} } },
  }],
};

const ACTION = "check the model";

async function probesFor(options: EvaluateOptions, { agents, models, api }: Settings): Promise<Probe[]> {
  if (models.some((model) => isTwin({ model }))) {
    refuse(ACTION, '"scripted" is a twin, which runs offline with no server');
  }
  if (api && api !== "systemone" && models.length === 0) {
    refuse(ACTION, `--api ${api} needs --model, the name that the server knows it by`);
  }
  if (agents.length === 0) {
    return (models.length > 0 ? models : [defaultModel()]).map((model) => ({ model, request: SMALL_REQUEST }));
  }
  const { arms } = await forecast({ ...options, baselines: false, blind: false, onWarning: undefined });
  const names = printedNames(arms.map(({ arm }) => arm));
  return arms.map(({ arm, estimate, firstRequest: request }) =>
    usesServer(arm) && request
      ? {
        model: arm.model!,
        api: arm.api,
        request,
        estimate: { ...estimate, arm: names.get(arm.name)! },
        usesCamera: arm.usesCamera,
      }
      : refuse(ACTION, `${quote(arm.agent)} asks it nothing`)
  );
}

/** A server that refuses or drops a picture throws. A conversation may have none until the model asks for one. */
async function isSeen(backend: Backend, { request, usesCamera }: Probe, call: CallFacts): Promise<boolean | undefined> {
  const isConfirmed = ({ events }: CallFacts): boolean => !events.includes("image_unconfirmed");
  if (countPictures(request) > 0) return isConfirmed(call);
  if (!usesCamera || !("messages" in request)) return undefined;
  const content = [{ type: "text", text: "What colour is this picture?" }, greyPart()];
  return isConfirmed(await backend.chat({ messages: [{ role: "user", content }] }));
}

/** A model may only talk in its first reply, so it is then told outright to call a tool. */
async function send(backend: Backend, probe: Probe): Promise<Pick<Checkup, "call" | "callsTools" | "sees">> {
  const { request } = probe;
  const call = await ("messages" in request ? backend.chat(request) : backend.ask(request));
  const sees = await isSeen(backend, probe, call);
  if (!("message" in call && "tools" in request && request.tools)) return { call, sees };
  const hasCall = ({ message }: ChatCall): boolean => Boolean(message.tool_calls?.length);
  return { call, sees, callsTools: hasCall(call) || hasCall(await backend.chat(TOOL_REQUEST)) };
}

/** Sends each model one request: an agent's own first one, or else a small one. */
export async function* checkUp(options: EvaluateOptions): AsyncGenerator<Checkup> {
  const settings = parseOptions(options);
  const probes = await probesFor(options, settings);
  warnOfUnusedReadout(settings.models, settings);
  checkModels(probes, settings);
  using stop = new RunStop();
  await using clients = openClients(settings, stop);
  for (const probe of probes) {
    const { estimate } = probe;
    const spec = armSpec(probe, settings);
    const backend = modelBackend(spec, new Attempts(), () => clients.clientFor(spec));
    const outcome = await send(backend, probe).catch((error) => {
      if (error instanceof ModelOutage) clients.clientFor(spec).checkAnswers();
      throw error;
    }).catch((error) => {
      if (error instanceof ModelOutage || isBadInput(error)) return { call: error };
      throw error;
    });
    yield { spec, server: spec.isLocal ? spec.model : resolveEndpoint(spec).baseUrl, estimate, ...outcome };
  }
}
