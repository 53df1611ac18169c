import type { Answered, Exchange } from "../client/exchange.ts";
import { type ChatRequest, greyPart, withPicturesAs } from "../mod.ts";
import { type Fault, type Probe, promptOf, uncachedChat } from "./audit.ts";
import type { ChatCall } from "./backend.ts";
import { chatKey } from "./chat.ts";
import { ChatFit } from "./chat_fit.ts";
import { chatTurn, fillsContext } from "./chat_turn.ts";
import { type Billed, type EpisodeCalls, pictureEvents } from "./episode_calls.ts";

type Turn = Billed<Pick<ChatCall, "message">>;

/** Some servers refuse a message with no parts. */
const NO_PICTURE = { type: "text", text: "." };

const FULL_CONTEXT: Fault = {
  isCut: true,
  reason: "the server's context left no room for the reply: give the server a larger context",
};

/** One episode's turns with a chat server. */
export class Conversation {
  readonly #calls: EpisodeCalls;
  readonly #fit = new ChatFit();

  constructor(calls: EpisodeCalls) {
    this.#calls = calls;
  }

  async chat(request: ChatRequest): Promise<ChatCall> {
    const calls = this.#calls;
    const recalled = calls.recall(calls.billed(chatTurn(calls.spec, request)), chatKey);
    const { reply, attempt, response } = recalled ?? await this.#sendAndAudit(request);
    const isTrimmed = recalled ? "isTrimmed" in recalled.sent : this.#fit.fitted(request).isTrimmed;
    const events = isTrimmed ? ["history_trimmed"] : [];
    const call = { ...reply, attempts: [attempt], latencyS: response.latencyS, events };
    // An error comes with no bill, which must not hide the episode's others.
    if (reply.message.unread_call) return { ...call, inputTokens: reply.inputTokens ?? 0, costUsd: reply.costUsd ?? 0 };
    const isUncounted = !reply.inputTokens || (!recalled && calls.audits.ofChats.hasFixedCount);
    return { ...call, events: [...events, ...pictureEvents(request, isUncounted)] };
  }

  #exchangeFor(request: ChatRequest, fit: ChatFit): Exchange<Turn> {
    const { request: sent, isTrimmed } = fit.fitted(request);
    return {
      ...this.#calls.billed(chatTurn(this.#calls.spec, sent)),
      asked: { ...request, ...isTrimmed && { isTrimmed } },
      mended: ({ kind }) => fit.mend(request, kind) ? this.#exchangeFor(request, fit) : undefined,
    };
  }

  async #sendAndAudit(request: ChatRequest): Promise<Answered<Turn>> {
    const calls = this.#calls;
    const answered = await calls.send(this.#exchangeFor(request, this.#fit));
    const sent = this.#fit.fitted(request).request;
    const probe: Probe = ({ images }) => {
      const other = uncachedChat(withPicturesAs(sent, images ? greyPart() : NO_PICTURE));
      return calls.countTokens(this.#exchangeFor(other, new ChatFit()));
    };
    const fault = await calls.faultIn(answered, calls.audits.ofChats, promptOf(sent), probe) ??
      (fillsContext(answered.response) ? FULL_CONTEXT : undefined);
    if (!fault) return answered;
    calls.doubt(answered);
    if (fault.isCut && this.#fit.mend(request, "too_long")) return await this.#sendAndAudit(request);
    throw calls.refusal(answered, fault);
  }
}
