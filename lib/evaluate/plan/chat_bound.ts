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

/** Carries on a dry run's requests to the last that could be made. A history that was never trimmed grows to the end. */
export function chatBound(setup: EpisodeSetup, chats: readonly ChatRequest[]): ChatBound {
  const seen = chats.map((request) => likelyTokens(ofLikeSize(request)));
  const growths = seen.slice(1).map((tokens, i) => tokens - seen[i]);
  const isTrimmed = growths.some((tokens) => tokens <= 0);
  const growth = growths.length > 0 ? Math.max(...growths) : ASSUMED_GROWTH_TOKENS;
  const calls = Math.max(mostCalls(setup), seen.length);
  const unseen = calls - seen.length;
  const grownTokens = isTrimmed ? 0 : growth * unseen * (unseen + 1) / 2;
  return {
    calls,
    inputTokens: sum(seen) + unseen * Math.max(...seen) + grownTokens,
    outputTokens: calls * REPLY_TOKENS,
  };
}

/** A bound on each of several episodes. */
export function highestBound(bounds: readonly ChatBound[]): ChatBound {
  const highest = (field: keyof ChatBound): number => Math.max(0, ...bounds.map((bound) => bound[field]));
  return { calls: highest("calls"), inputTokens: highest("inputTokens"), outputTokens: highest("outputTokens") };
}
