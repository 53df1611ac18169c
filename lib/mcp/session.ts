import { join, resolve } from "node:path";
import type { CallToolResult, ContentBlock, Tool } from "@modelcontextprotocol/server";
import PQueue from "p-queue";
import type { AgentHost } from "../agent_host/mod.ts";
import type { EvaluateOptions, Evaluation } from "../evaluate/mod.ts";
import { openHost, parseOptions, type Settings } from "../evaluate/options/settings.ts";
import { round } from "../geometry/mod.ts";
import { explain, quote, refuse } from "../input/mod.ts";
import { OpenEpisode } from "./episode.ts";
import { finishRun } from "./finish.ts";
import { type ClientCall, Journal } from "./journal.ts";
import { allTools, briefingOf, failure, NEXT_EPISODE, nextEpisodeSchema, resultOf, text, toolsOf } from "./messages.ts";
import { checkOneTry, type Plan, planFor } from "./plan.ts";

/** What to run, and what to call the client in the results. */
export type McpOptions = EvaluateOptions & { readonly name?: string };

/** Clients usually give a call up after 60 s. */
const PATIENCE_S = 25;

/** Undefined if it takes longer than a client would wait. */
async function inTime<T>(pending: Promise<T>, patienceS: number): Promise<T | undefined> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(late.resolve, patienceS * 1000);
  return await Promise.race([pending, late.promise]).finally(() => clearTimeout(timer));
}

function settingsOf({ name = "client", ...options }: McpOptions): Settings & { readonly out: string } {
  if (!/^\w[\w.-]{0,59}$/.test(name)) {
    refuse("name the client", `--name must be up to 60 letters, digits, dots and dashes: got ${quote(name)}`);
  }
  const model = `mcp-${name}`;
  const settings = parseOptions({ ...options, agents: ["llm_tools"], models: [model], api: "chat" });
  checkOneTry(settings);
  return { ...settings, out: resolve(settings.out ?? join("runs", model)) };
}

/** One client's visit to a run. It takes one call at a time. */
export class Session {
  readonly #settings: Settings;
  readonly #patienceS: number;
  readonly #journal: Journal;
  readonly #host: AgentHost;
  readonly #queue = new PQueue({ concurrency: 1 });
  readonly #ready: Promise<Plan & { readonly tools: Tool[] }>;
  readonly #failed = Promise.withResolvers<never>();
  /** They may name cases, so they wait until the run is over. */
  readonly #warnings: string[] = [];
  #open: { readonly episode: OpenEpisode; readonly briefing: ContentBlock[] } | undefined;
  #finishing: Promise<Evaluation> | undefined;
  #answeredMs = 0;
  #hasLeft = false;

  /** Claims the folder at once, and plans the run while the client connects. */
  constructor(options: McpOptions, patienceS = PATIENCE_S) {
    const settings = settingsOf(options);
    this.#settings = settings;
    this.#patienceS = patienceS;
    this.#journal = new Journal(settings.out);
    this.#host = openHost(settings);
    this.#ready = this.#prepare();
    this.#ready.catch(this.#failed.reject);
    this.#failed.promise.catch(() => {});
  }

  /** Rejects if the run cannot go on. */
  get failed(): Promise<never> {
    return this.#failed.promise;
  }

  /** Those of all the episodes, since many clients ask only once. */
  async tools(): Promise<Tool[]> {
    return (await this.#ready).tools;
  }

  /** A call that is cancelled before its turn is not made. */
  call(name: string, given: ClientCall["given"] = {}, cancelled?: AbortSignal): Promise<CallToolResult> {
    return this.#queue.add(async () => {
      try {
        await this.#ready;
        if (this.#hasLeft || cancelled?.aborted) return failure("the call was cancelled");
        return await (name === NEXT_EPISODE.name ? this.#nextEpisode(given) : this.#drive(name, given));
      } catch (error) {
        this.#hasLeft = true;
        this.#failed.reject(error);
        return failure("the server cannot go on, and has said why on its standard error");
      } finally {
        this.#answeredMs = performance.now();
      }
    });
  }

  /** Gives up any episode in progress, and frees the folder. If no episode is left, it gives the finished run. */
  async leave(): Promise<Evaluation | undefined> {
    this.#hasLeft = true;
    using _journal = this.#journal;
    await using _host = this.#host;
    await this.#ready;
    await this.#queue.onIdle();
    if (this.#open) await this.#endEpisode();
    return await Promise.race([this.failed, this.#finishing]);
  }

  async #prepare(): Promise<Plan & { tools: Tool[] }> {
    const onWarning = (message: string): void => void this.#warnings.push(message);
    const plan = await planFor(this.#journal, { ...this.#settings, onWarning }, this.#host);
    const tools: Tool[] = [];
    for (const [key] of Map.groupBy(plan.episodes, (key) => plan.run.taskOf(key).name).values()) {
      const episode = new OpenEpisode(plan.run, key, this.#host);
      const request = await episode.request;
      if (request) tools.push(...toolsOf(request));
      await episode.answer(undefined);
    }
    this.#finishIfOver(plan);
    return { ...plan, tools: allTools(tools) };
  }

  #finishIfOver(plan: Plan): void {
    if (this.#journal.episodes.length < plan.episodes.length) return;
    for (const warning of this.#warnings) this.#settings.onWarning?.(warning);
    this.#finishing = finishRun(plan, this.#journal, this.#settings, this.#host);
    this.#finishing.catch(this.#failed.reject);
  }

  async #nextEpisode(given: object): Promise<CallToolResult> {
    const { data, error } = nextEpisodeSchema.safeParse(given);
    if (error) return failure(`bad arguments for next_episode: ${explain(error, given)}`);
    if (this.#open && !data.giveUp) {
      const problem = "an episode is in progress: go on with it, or call next_episode with giveUp. It began like this";
      return failure(problem, ...this.#open.briefing);
    }
    if (this.#open) await this.#endEpisode();
    if (this.#finishing) return { content: [await this.#whatNext()] };
    const { run, episodes, tools } = await this.#ready;
    this.#journal.add({ type: "begin" });
    const number = this.#journal.episodes.length;
    const episode = new OpenEpisode(run, episodes[number - 1], this.#host);
    const request = await episode.request;
    if (!request) return await this.#overResult();
    this.#open = {
      episode,
      briefing: [text(`Episode ${number} of ${episodes.length}.`), ...briefingOf(request, tools)],
    };
    return { content: this.#open.briefing };
  }

  async #drive(name: string, given: ClientCall["given"]): Promise<CallToolResult> {
    if (!this.#open) return failure("no episode is in progress: call next_episode");
    const call = { name, given, thoughtS: round((performance.now() - this.#answeredMs) / 1000, 3) };
    this.#journal.add({ type: "call", ...call });
    const { episode } = this.#open;
    const request = await episode.answer(call);
    return request ? resultOf(request) : await this.#overResult(episode.lastResults);
  }

  /** It does not say how the episode went: that could tell where a thing is in a scene that comes again. */
  async #overResult(lastResults: readonly string[] = []): Promise<CallToolResult> {
    await this.#endEpisode();
    return { content: [...lastResults.map(text), text("The episode is over."), await this.#whatNext()] };
  }

  async #endEpisode(): Promise<void> {
    const plan = await this.#ready;
    const episode = this.#open?.episode;
    this.#open = undefined;
    if (plan.seeds) this.#journal.add({ type: "seed", seed: plan.seeds[this.#journal.episodes.length - 1] });
    await episode?.answer(undefined);
    this.#finishIfOver(plan);
  }

  async #whatNext(): Promise<ContentBlock> {
    if (!this.#finishing) return text("Call next_episode to go on.");
    const evaluation = await inTime(this.#finishing, this.#patienceS);
    if (!evaluation) {
      return text("No episode is left, and the baselines are driving. Call next_episode to wait for them.");
    }
    const { episodes } = await this.#ready;
    const successes = evaluation.results.filter(({ arm, success }) => arm === episodes[0].arm && success).length;
    const report = join(evaluation.dir, "report.html");
    return text(`The run is over: ${successes} of ${episodes.length} episodes succeeded. Its report is ${report}`);
  }
}
