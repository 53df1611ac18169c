import { Command } from "@commander-js/extra-typings";
import { badInput } from "../input/mod.ts";
import {
  callModel,
  DEFAULT_TIMEOUT_S,
  defaultModel,
  httpTransport,
  ModelOutage,
  type ModelRequest,
  resolveEndpoint,
  SCRIPTED,
  Throttle,
} from "../model/mod.ts";
import { dollars, oneLine, terminalText } from "../report/mod.ts";
import { Attempts } from "../runner/mod.ts";
import { EXIT } from "./exit.ts";
import { numberFrom } from "./flags.ts";
import { warn } from "./progress.ts";

const PROBE: ModelRequest = {
  state: "A robot stands in a corridor. The way ahead is clear, and there is a wall behind it.",
  questions: {
    way: {
      type: "choice",
      instructions: "Which way can the robot drive?",
      criteria: { ahead: "Forward", behind: "Backward" },
    },
  },
};

export const doctorCommand = new Command("doctor")
  .description("Make one small call, and print the model, latency and cost")
  .option("--model <name>", "the model to ask")
  .option("--base-url <url>", "a /v1/systemone server other than TypeSafe's")
  .option("--api-key-env <name>", "the environment variable that holds its key")
  .option("--timeout <s>", "seconds for one attempt", numberFrom(0.001, 86_400), DEFAULT_TIMEOUT_S)
  .action(async ({ model = defaultModel(), timeout, ...where }) => {
    if (model === SCRIPTED) {
      throw badInput(new RangeError(`Cannot check the model "${SCRIPTED}" as a twin runs offline, with no server`));
    }
    const endpoint = resolveEndpoint(where);
    using throttle = new Throttle({ onWarning: warn });
    try {
      const call = await callModel(
        { model, throttle, transport: httpTransport(endpoint, model, timeout) },
        PROBE,
        new Attempts(),
      );
      const rows = [
        ["model", call.model],
        ["latency", `${Math.round(call.latencyS * 1000)} ms`],
        ["input tokens", String(call.inputTokens ?? "unknown")],
        ["cost", dollars(call.costUsd)],
      ];
      console.log(terminalText([{ title: `${endpoint.baseUrl} answers`, header: [], rows }]));
    } catch (error) {
      if (!(error instanceof ModelOutage)) throw error;
      console.error(oneLine(`${endpoint.baseUrl} does not answer. ${error.message}`));
      Deno.exitCode = EXIT.incomplete;
    }
  });
