import { existsSync } from "node:fs";
import { join } from "node:path";
import { recordAnswers } from "../agent_host/mod.ts";
import { isSameAnswer, ownAnswers } from "../grade/mod.ts";
import { quote, refuse } from "../input/mod.ts";
import { type Backend, likelyCharge, resolveEndpoint, wireFormat } from "../model/backends/mod.ts";
import {
  type AssistantMessage,
  chatSpec,
  isFree,
  isTwin,
  LoadFailure,
  ModelOutage,
  type ModelSpec,
  modelSpec,
  ofLikeSize,
} from "../model/mod.ts";
import {
  Attempts,
  EpisodeFolder,
  type EpisodeKey,
  episodePath,
  isChatting,
  lockFolder,
  type RecordedCall,
  type RunFolder,
} from "../recording/mod.ts";
import { backendFor } from "../runner/mod.ts";
import { freshFolder } from "./evaluate.ts";
import { runStages } from "./execute/scheduler.ts";
import { RunStop } from "./execute/stop.ts";
import { prepareUndo } from "./failed_load.ts";
import { checkModels, openClients, warnOfUnusedReadout } from "./options/models.ts";
import type { EvaluateOptions } from "./options/options.ts";
import { openHost, openWithAgents, parseOptions, type Settings } from "./options/settings.ts";
import { armName } from "./plan/arm_name.ts";
import type { Usage } from "./plan/estimate.ts";
import { spendingNotice } from "./spending.ts";
import { checkKeys, resumedSettings } from "./trust.ts";

export interface AskedAgain {
  /** Where the new requests and replies are. */
  readonly dir: string | undefined;
  readonly tallies: readonly { readonly arm: string; readonly question: string; asked: number; agreed: number }[];
  readonly unanswered: number;
  readonly stopped?: string;
}

/** The model is asked as the run's own was, wherever the options do not say otherwise. A new server gets no old key. */
function serverToAsk(run: RunFolder, given: Settings): Settings {
  const { manifest } = run;
  const own = given.baseUrl ? given : resumedSettings(run, given);
  const { maxCalls, maxCostUsd, maxTokens } = given;
  const readout = given.readout ?? manifest.options.readout;
  // The run's prices are those of its own models.
  const isRunsModel = manifest.arms.some(({ model }) => model === given.models[0]);
  const priced = isRunsModel && given.usdPerMillionInput === undefined ? own : given;
  const { usdPerMillionInput, usdPerMillionOutput, usdPerMillionCachedInput } = priced;
  const prices = { usdPerMillionInput, usdPerMillionOutput, usdPerMillionCachedInput };
  return {
    ...own,
    ...prices,
    maxCalls,
    maxCostUsd,
    maxTokens,
    api: given.api ?? manifest.options.api,
    readout,
    imageForm: given.imageForm ?? own.imageForm,
  };
}

function replyFolderName(model: string, spec: ModelSpec): string {
  return armName("replay", model, spec.isLocal ? {} : { server: new URL(resolveEndpoint(spec).baseUrl).host });
}

function toolNames({ tool_calls }: AssistantMessage): string {
  return JSON.stringify((tool_calls ?? []).map((call) => call.function.name));
}

/** Whether each answer is the same again. A chat's one question is which tools are called next, if any. */
async function agreementWith(
  call: RecordedCall,
  source: EpisodeFolder,
  backend: Backend,
): Promise<[string, boolean][]> {
  const chat = source.readChat(call);
  if (chat) return [["tool", toolNames((await backend.chat(chat)).message) === toolNames(call.chat!.message)]];
  const request = source.readRequest(call, call.images);
  if (!request) throw new ModelOutage("The request is lost");
  const fresh = recordAnswers(await backend.ask(request));
  return ownAnswers(call).map(([question, answer]) => [question, isSameAnswer(answer, fresh[question])]);
}

function callsOf(folder: EpisodeFolder): RecordedCall[] {
  return folder.readRecording()?.decisions.flatMap(({ calls = [] }) => calls) ?? [];
}

/** What an episode's requests are likely to cost, taking each to be like its middle one. */
function usagesOf(folder: EpisodeFolder, spec: ModelSpec): Usage[] {
  const calls = callsOf(folder);
  const middle = calls.at(calls.length / 2);
  const chat = middle && folder.readChat(middle);
  const request = chat ? ofLikeSize(chat) : middle && folder.readRequest(middle, middle.images);
  if (!request) return [];
  return (chat ? [request] : wireFormat(spec).split(request)).map((part) => {
    const { usd, tokens } = likelyCharge(spec, part);
    return { spec, calls: calls.length, inputTokens: tokens * calls.length, costUsd: usd && usd * calls.length };
  });
}

/**
 * `replay --model` puts the recorded requests of the requested arms to another model, on the run's own server unless
 * you give `--base-url`. A chat goes only to a chat model, and agrees if the same tools are called next, whatever their
 * arguments. The new calls are saved in `--out`, so giving that folder again continues without paying twice. The run
 * itself is left as it is.
 *
 * @reference Runs
 */
export async function askAgain(dir: string, name: string, options: EvaluateOptions): Promise<AskedAgain> {
  const given = parseOptions({ ...options, models: [name] });
  const run = openWithAgents(dir, given);
  const settings = serverToAsk(run, given);
  const [model] = settings.models;
  const spec = modelSpec(model, settings);
  const forChats = chatSpec(model, settings);
  const specOf = (key: EpisodeKey): ModelSpec => isChatting(run.arm(key.arm)) ? forChats : spec;
  const recorded = run.manifest.episodes.filter((key) => run.arm(key.arm).isRequested && run.episode(key).hasAttempts);
  const episodes = recorded.filter((key) => !isChatting(run.arm(key.arm)) || forChats.api === "chat");
  if (episodes.length === 0) {
    const problem = recorded.length === 0 ? "no recorded requests" : "only conversations, which need a chat model";
    refuse(`ask ${quote(model)}`, `the run ${quote(dir)} has ${problem}`);
  }
  if (episodes.length < recorded.length) {
    settings.onWarning?.(`Left out the conversations, as ${quote(model)} is no chat model`);
  }
  warnOfUnusedReadout([model], settings);
  const asked = [...new Set(episodes.map((key) => specOf(key).api))].map((api) => ({ model, api }));
  checkKeys(run, asked, given, settings);
  if (!isTwin(spec)) checkModels(asked, settings);
  const usages = episodes.flatMap((key) => isFree(specOf(key)) ? [] : usagesOf(run.episode(key), specOf(key)));
  using stop = new RunStop(settings.signal);
  await using host = openHost(settings);
  await using clients = openClients(settings, stop, { onSpending: spendingNotice(settings, usages) });
  const out = isTwin(spec) ? undefined : settings.out ?? freshFolder("replay-");
  const replyFolder = out && join(out, replyFolderName(model, specOf(episodes[0])));
  if (out && existsSync(join(out, "run.json"))) {
    refuse(`write to ${quote(out)}`, "it holds a run: choose another --out");
  }
  const undo = replyFolder ? prepareUndo(replyFolder) : undefined;
  if (replyFolder) Deno.mkdirSync(replyFolder, { recursive: true });
  using _lock = replyFolder ? lockFolder(replyFolder) : undefined;
  const tallies = new Map<string, AskedAgain["tallies"][number]>();
  let done = 0;
  let unanswered = 0;

  const askEpisodeAgain = async (key: EpisodeKey): Promise<void> => {
    const source = run.episode(key);
    const folder = replyFolder ? new EpisodeFolder(join(replyFolder, episodePath(key))) : undefined;
    folder?.create();
    const agent = isTwin(spec) ? (await host.configure(run.agentOf(run.arm(key.arm)))).definition : {};
    if (isTwin(spec) && !("twin" in agent)) refuse(`ask the twin of ${quote(key.arm)}`, "it has none");
    const backend = backendFor(
      specOf(key),
      agent,
      new Attempts(folder, folder?.readAttempts()),
      () => clients.clientFor(specOf(key)),
    );
    for (const call of callsOf(source)) {
      try {
        for (const [question, agrees] of await agreementWith(call, source, backend)) {
          const tally = tallies.getOrInsert(`${key.arm} ${question}`, { arm: key.arm, question, asked: 0, agreed: 0 });
          tally.asked++;
          tally.agreed += Number(agrees);
        }
      } catch (error) {
        if (!(error instanceof ModelOutage)) throw error;
        unanswered++;
      }
    }
    settings.onProgress?.({ done: ++done, planned: episodes.length });
  };

  try {
    await runStages([[{ episodes, width: spec.concurrency }]], askEpisodeAgain, stop);
  } catch (error) {
    if (error instanceof LoadFailure) undo?.();
    throw error;
  }
  if (!isTwin(spec)) clients.clientFor(spec).checkAnswers();
  return {
    dir: out,
    tallies: [...tallies].sort(([a], [b]) => a < b ? -1 : 1).map(([, tally]) => tally),
    unanswered,
    stopped: stop.reason ?? clients.problem,
  };
}
