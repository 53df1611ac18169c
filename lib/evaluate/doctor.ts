import { isBadInput, quote, refuse } from "../input/mod.ts";
import {
  type Backend,
  type Call,
  type ChatCall,
  defaultModel,
  modelBackend,
  resolveEndpoint,
} from "../model/backends/mod.ts";
import {
  type Api,
  armSpec,
  type ChatRequest,
  isTwin,
  ModelOutage,
  type ModelRequest,
  type ModelSpec,
  usesServer,
} from "../model/mod.ts";
import { Attempts } from "../recording/mod.ts";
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
}

interface Probe {
  readonly model: string;
  readonly api?: Api;
  readonly request: ModelRequest | ChatRequest;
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
  if (api === "chat" && models.length === 0) {
    refuse(ACTION, "--api chat needs --model, the name that the server knows it by");
  }
  if (agents.length === 0) {
    return (models.length > 0 ? models : [defaultModel()]).map((model) => ({ model, request: SMALL_REQUEST }));
  }
  const { arms } = await forecast({ ...options, baselines: false, onWarning: undefined });
  return arms.map(({ arm, estimate, firstRequest: request }) =>
    usesServer(arm) && request
      ? { model: arm.model!, api: arm.api, request, estimate }
      : refuse(ACTION, `${quote(arm.agent)} asks it nothing`)
  );
}

/** A model may only talk in its first reply, so it is then told outright to call a tool. */
async function send(backend: Backend, request: Probe["request"]): Promise<Pick<Checkup, "call" | "callsTools">> {
  if (!("messages" in request)) return { call: await backend.ask(request) };
  const call = await backend.chat(request);
  if (!request.tools) return { call };
  const hasCall = ({ message }: ChatCall): boolean => Boolean(message.tool_calls?.length);
  return { call, callsTools: hasCall(call) || hasCall(await backend.chat(TOOL_REQUEST)) };
}

/** Sends each model one request: an agent's own first one, or else a small one. */
export async function* checkUp(options: EvaluateOptions): AsyncGenerator<Checkup> {
  const settings = parseOptions(options);
  const probes = await probesFor(options, settings);
  warnOfUnusedReadout(settings.models, settings);
  checkModels(probes, settings);
  using stop = new RunStop();
  await using clients = openClients(settings, stop);
  for (const { request, estimate, ...asked } of probes) {
    const spec = armSpec(asked, settings);
    const backend = modelBackend(spec, new Attempts(), () => clients.clientFor(spec));
    const outcome = await send(backend, request).catch((error) => {
      if (error instanceof ModelOutage) clients.clientFor(spec).checkAnswers();
      throw error;
    }).catch((error) => {
      if (error instanceof ModelOutage || isBadInput(error)) return { call: error };
      throw error;
    });
    yield { spec, server: spec.isLocal ? spec.model : resolveEndpoint(spec).baseUrl, estimate, ...outcome };
  }
}
