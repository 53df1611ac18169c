import { crc32 } from "node:zlib";
import { type Backend, twinBackend } from "../model/backends/mod.ts";
import {
  type Answers,
  type AssistantMessage,
  type ChatRequest,
  choiceAnswer,
  ModelOutage,
  type ModelRequest,
  SCRIPTED,
  sureChoice,
  sureNoul,
} from "../model/mod.ts";
import { Attempts, type Recording } from "../recording/mod.ts";
import { driveEpisode, type EpisodeSetup } from "./episode.ts";

/** What an episode would ask of a model. */
export interface DryRun {
  readonly requests: readonly ModelRequest[];
  readonly chats: readonly ChatRequest[];
  readonly recording: Recording;
  /** How many times as long the episode would be if it ran to its time limit. */
  readonly stretch: number;
}

/** How long a chat model's reply is taken to be at most, with its thinking. */
export const REPLY_TOKENS = 500;
/** About that many tokens, as `likelyTokens` counts them. */
const LONG_REPLY = "word ".repeat(310);
/** Enough to see a history being trimmed. Each request holds it all, so many more would be slow. */
const MAX_CHATS = 100;

/** A chat model at its dearest: it writes at length, and its call has no arguments, so that it gets nowhere. */
function wordyReply({ tools }: ChatRequest, turn: number): AssistantMessage {
  const calls = tools?.slice(0, 1).map((tool) => ({
    id: `call_${turn}`,
    type: "function" as const,
    function: { name: tool.function.name, arguments: "{}" },
  }));
  return { role: "assistant", content: LONG_REPLY, tool_calls: calls };
}

/** A pick that the pictures alone settle, so that equal ones get equal answers, as from a model. No option is ruled out. */
function guess(offered: readonly string[], pictures: readonly Uint8Array[]): Answers[string] {
  const picked = offered[pictures.reduce((hash, png) => crc32(png, hash), 0) % offered.length];
  return choiceAnswer(picked, Object.fromEntries(offered.map((key) => [key, key === picked ? offered.length : 1])));
}

/**
 * For an agent with no twin, any valid answer shows how often it asks and how much it sends. About pictures it guesses,
 * since an agent that is never told of its goal looks on until its time is up.
 */
function anyAnswers({ questions, images }: ModelRequest): Answers {
  return Object.fromEntries(
    Object.entries(questions).map(([id, { type, criteria = {} }]) => {
      const offered = Object.keys(criteria);
      if (type === "choice" && images) return [id, guess(offered, Object.values(images))];
      if (type === "choice") return [id, sureChoice(offered[0], offered)];
      return [id, type === "noul" ? sureNoul(false) : { type, score: 0 }];
    }),
  );
}

/** Drives an episode in memory with the twin in the model's place, and keeps what it asks. */
export async function dryRun(setup: EpisodeSetup): Promise<DryRun> {
  const attempts = new Attempts();
  const requests: ModelRequest[] = [];
  const ask: Backend["ask"] = (request) => {
    requests.push(request);
    // A twin is not shown the pictures.
    return twinBackend(setup.agent.definition.twin ?? (() => anyAnswers(request)), attempts).ask(request);
  };
  const chats: ChatRequest[] = [];
  const chat: Backend["chat"] = (request) => {
    if (chats.length === MAX_CHATS) return Promise.reject(new ModelOutage("The dry run has seen enough"));
    chats.push(request);
    const facts = { model: SCRIPTED, attempts: [0], latencyS: 0, inputTokens: 0, costUsd: 0, events: [] };
    return Promise.resolve({ ...facts, message: wordyReply(request, chats.length) });
  };
  const recording = await driveEpisode({ ...setup, backend: { ask, chat }, attempts });
  const drivenS = recording.steps.at(-1)!.timeS;
  return { requests, chats, recording, stretch: drivenS > 0 ? Math.max(1, setup.task.timeLimitS() / drivenS) : 1 };
}
