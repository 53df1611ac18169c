import { stepsIn } from "../../geometry/mod.ts";
import { sum } from "../../grade/mod.ts";
import { type ChatRequest, likelyTokens, ofLikeSize } from "../../model/mod.ts";
import { type EpisodeSetup, REPLY_TOKENS } from "../../runner/mod.ts";

/** The most that one episode's conversation uses, if no reply is longer than `REPLY_TOKENS`. */
export interface ChatBound {
  readonly calls: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
}

/** For an agent that could not use the stand-in's reply, what a turn is taken to add to its history. */
const ASSUMED_GROWTH_TOKENS = 2 * REPLY_TOKENS;

function mostCalls({ agent: { options: { maxTurns } }, task }: EpisodeSetup): number {
  return typeof maxTurns === "number" ? Math.ceil(maxTurns) : stepsIn(task.timeLimitS(), task.scene.stepS);
}

function growthsOf(seen: readonly number[]): number[] {
  return seen.slice(1).map((tokens, i) => tokens - seen[i]);
}

/** The tokens of some requests, and of more up to `calls`, each of which is longer than the longest by `growth`. */
function carriedOn(seen: readonly number[], calls: number, growth: number): number {
  const unseen = calls - seen.length;
  return sum(seen) + unseen * Math.max(...seen) + growth * unseen * (unseen + 1) / 2;
}

function wordTokens(seen: readonly number[], calls: number): number {
  const growths = growthsOf(seen);
  if (growths.some((tokens) => tokens <= 0)) return carriedOn(seen, calls, 0);
  return carriedOn(seen, calls, growths.length > 0 ? Math.max(...growths) : ASSUMED_GROWTH_TOKENS);
}

/** One reply may ask for several pictures, so a history that limits them may be full at every call. */
function pictureTokens(seen: readonly number[], calls: number): number {
  const growths = growthsOf(seen);
  if (growths.some((tokens) => tokens <= 0)) return calls * Math.max(...seen);
  return carriedOn(seen, calls, Math.max(0, ...growths));
}

/**
 * An agent that chats has no twin, so its dry run gives an upper bound, marked `≤`, or `isBound` in JSON. Every episode
 * takes as many calls as the option `maxTurns`, or else one for each step. Every reply has {@link REPLY_TOKENS} tokens,
 * which stay until the agent trims its history, and a history of pictures is always full. A model that thinks for
 * longer can cost more.
 *
 * @reference Caps and costs
 */
export function chatBound(setup: EpisodeSetup, chats: readonly ChatRequest[]): ChatBound {
  const sized = chats.map(ofLikeSize);
  const words = sized.map((request) => likelyTokens({ ...request, pictureTokens: 0 }));
  const pictures = sized.map((request) => request.pictureTokens ?? 0);
  const calls = Math.max(mostCalls(setup), chats.length);
  return {
    calls,
    inputTokens: wordTokens(words, calls) + pictureTokens(pictures, calls),
    outputTokens: calls * REPLY_TOKENS,
  };
}

/** A bound on each of several episodes. */
export function highestBound(bounds: readonly ChatBound[]): ChatBound {
  const highest = (field: keyof ChatBound): number => Math.max(0, ...bounds.map((bound) => bound[field]));
  return { calls: highest("calls"), inputTokens: highest("inputTokens"), outputTokens: highest("outputTokens") };
}
