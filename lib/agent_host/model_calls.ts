import type { Context } from "../agent/mod.ts";
import type { Backend, Call, CallFacts } from "../model/backends/mod.ts";
import {
  type ChatReply,
  type ChatRequest,
  chatWithInstruction,
  checkedChat,
  checkRequest,
  type ModelRequest,
  type Reply,
  withInstruction,
} from "../model/mod.ts";
import type { RecordedAnswers, RecordedCall, RecordedChat } from "../recording/mod.ts";
import type { DecisionResult } from "./decision.ts";
import { Transcript } from "./transcript.ts";

/** A bundled agent asks mostly the same objects at every decision. A user's questions come as copies, so each is new. */
const checkedQuestions = new WeakSet<object>();

/** A request as it leaves. */
export interface Sending {
  /** The operator's, which it carries; empty for none. */
  readonly instruction: string;
  /** Whether what answers is known not to follow that instruction. */
  readonly isIgnored: boolean;
  /** In a conversation, the messages that no earlier request had. */
  readonly added?: RecordedChat["added"];
}

/** What the calls need of the episode that makes them. */
export interface CallsSetup {
  readonly backend: Backend;
  readonly latencyS: Context["latencyS"];
  /** Whether the episode may still spend. */
  readonly isOpen: () => boolean;
  readonly currentInstruction: () => string;
  readonly note: (event: string) => void;
  readonly onSend?: (sending: Sending) => void;
  /** Stops the agent's clock until a call has settled. */
  readonly offTheClock: <T>(pending: Promise<T>) => Promise<T>;
}

/**
 * The most calls of `ask` and `chat` in one decision.
 *
 * @reference Agents
 */
const MAX_CALLS_PER_DECISION = 100;

/** A call's answers as a recording keeps them. */
export function recordAnswers(
  { answers, withoutProbabilities }: Pick<Call, "answers" | "withoutProbabilities">,
): RecordedAnswers {
  return Object.fromEntries(
    Object.entries(answers).map(([id, answer]) => {
      const isStated = withoutProbabilities.includes(id) || undefined;
      if (answer.type === "score") return [id, { score: answer.score }];
      if (answer.type === "noul") return [id, { noul: answer.noul, isStated }];
      const probabilities = Object.values(answer.probabilities).map((value) => Math.round(value * 1e6) / 1e6);
      const options = Object.keys(answer.probabilities);
      return [id, { choice: answer.choice, options, probabilities: isStated ? undefined : probabilities }];
    }),
  );
}

/** An episode's `ask` and `chat`: it counts each call, hands it the operator's instruction, and records it. */
export class ModelCalls {
  readonly #setup: CallsSetup;
  readonly #transcript = new Transcript();
  #calls: RecordedCall[] | undefined;
  #asked = 0;
  #instruction = "";
  #recordedInstruction = "";

  constructor(setup: CallsSetup) {
    this.#setup = setup;
  }

  ask(request: ModelRequest): Promise<Reply> {
    checkRequest(request, checkedQuestions);
    const images = request.images && Object.keys(request.images);
    return this.#call(
      (instruction) => this.#setup.backend.ask(withInstruction(request, instruction)),
      (call) => ({ images, twinAnswered: call.twinAnswered, answers: recordAnswers(call) }),
      ({ answers }) => ({ answers }),
    );
  }

  chat(given: ChatRequest): Promise<ChatReply> {
    const request = checkedChat(given);
    return this.#call(
      (instruction) => this.#setup.backend.chat(chatWithInstruction(request, instruction)),
      ({ message }) => ({ answers: {}, chat: this.#transcript.add(request.messages, message) }),
      ({ message }) => ({ message }),
      request.messages,
    );
  }

  /** Ends a decision, and gives its calls, with the instruction if that is new. */
  take(): Pick<DecisionResult, "calls" | "instruction"> {
    const calls = this.#calls;
    const instruction = this.#instruction === this.#recordedInstruction ? undefined : this.#instruction;
    this.#calls = undefined;
    this.#asked = 0;
    this.#recordedInstruction = this.#instruction;
    return { calls, instruction };
  }

  #call<Made extends CallFacts, Given>(
    send: (instruction: string) => Promise<Made>,
    contentOf: (call: Made) => Pick<RecordedCall, "images" | "twinAnswered" | "answers" | "chat">,
    replyOf: (call: Made) => Given,
    messages?: ChatRequest["messages"],
  ): Promise<Given & Pick<Reply, "model" | "latencyS">> {
    const { backend, latencyS: worldS, isOpen, currentInstruction, note, onSend, offTheClock } = this.#setup;
    if (!isOpen()) return new Promise(() => {});
    this.#asked++;
    if (this.#asked > MAX_CALLS_PER_DECISION) {
      throw new RangeError(`A decision may ask at most ${MAX_CALLS_PER_DECISION} times`);
    }
    const instruction = currentInstruction();
    this.#instruction = instruction;
    const isIgnored = Boolean(instruction && backend.ignores?.(instruction));
    onSend?.({ instruction, isIgnored, added: messages && this.#transcript.preview(messages) });
    const calling = send(instruction).then((call) => {
      const { attempts: [attempt, ...later], model, latencyS, inputTokens, costUsd } = call;
      const laterAttempts = later.length > 0 ? later : undefined;
      this.#calls ??= [];
      this.#calls.push({ attempt, laterAttempts, model, latencyS, inputTokens, costUsd, ...contentOf(call) });
      for (const event of call.events) note(event);
      if (isIgnored) note("instruction_ignored");
      return { model, ...replyOf(call), latencyS: worldS === "measured" ? latencyS : worldS };
    });
    return offTheClock(calling);
  }
}
