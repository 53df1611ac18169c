import { badInput, isBadInput, quote } from "../input/mod.ts";
import { type Call, defaultModel, modelBackend, resolveEndpoint } from "../model/backends/mod.ts";
import { isTwin, ModelOutage, type ModelRequest, type ModelSpec, modelSpec, usesServer } from "../model/mod.ts";
import { Attempts } from "../recording/mod.ts";
import { RunStop } from "./execute/stop.ts";
import { checkModels, openClients, warnOfUnusedReadout } from "./options/models.ts";
import type { EvaluateOptions } from "./options/options.ts";
import { parseOptions, type Settings } from "./options/settings.ts";
import { type ArmEstimate, forecast } from "./plan/estimate.ts";

/** What came of sending one request to one model. */
export interface Checkup {
  readonly spec: ModelSpec;
  /** The server's address, or the name of an `hf:` model. */
  readonly server: string;
  /** What the suite would use, where the request is an agent's own. */
  readonly estimate?: ArmEstimate;
  /** An outage or a refusal, where there was no answer. */
  readonly call: Call | Error;
}

interface Probe {
  readonly model: string;
  readonly request: ModelRequest;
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

function refuse(problem: string): never {
  throw badInput(new RangeError(`Cannot check the model as ${problem}`));
}

async function probesFor(options: EvaluateOptions, { agents, models, api }: Settings): Promise<Probe[]> {
  if (models.some((model) => isTwin({ model }))) refuse('"scripted" is a twin, which runs offline with no server');
  if (api === "chat" && models.length === 0) refuse("--api chat needs --model, the name that the server knows it by");
  if (agents.length === 0) {
    return (models.length > 0 ? models : [defaultModel()]).map((model) => ({ model, request: SMALL_REQUEST }));
  }
  const { arms } = await forecast({ ...options, baselines: false, onWarning: undefined });
  return arms.map(({ arm, estimate, firstRequest: request }) =>
    usesServer(arm) && request
      ? { model: arm.model!, request, estimate }
      : refuse(`${quote(arm.agent)} asks it nothing`)
  );
}

/** Sends each model one request: an agent's own first one, or else a small one. */
export async function* checkUp(options: EvaluateOptions): AsyncGenerator<Checkup> {
  const settings = parseOptions(options);
  const probes = await probesFor(options, settings);
  warnOfUnusedReadout(settings.models, settings);
  checkModels(probes, settings);
  using stop = new RunStop();
  await using clients = openClients(settings, stop);
  for (const { model, request, estimate } of probes) {
    const spec = modelSpec(model, settings);
    const call = await modelBackend(spec, new Attempts(), () => clients.clientFor(spec)).ask(request).catch((error) => {
      if (error instanceof ModelOutage) clients.clientFor(spec).checkAnswers();
      throw error;
    }).catch((error) => {
      if (error instanceof ModelOutage || isBadInput(error)) return error;
      throw error;
    });
    yield { spec, server: spec.isLocal ? spec.model : resolveEndpoint(spec).baseUrl, estimate, call };
  }
}
