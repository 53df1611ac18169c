import { z } from "zod";
import type { Action, Context, Observation, ToolPolicy } from "../../agent/mod.ts";
import { standStill } from "../../control/mod.ts";
import type { ChatMessage } from "../../model/mod.ts";
import { History } from "./history.ts";
import { MAX_PICTURES } from "./pictures.ts";
import { briefing, cutShort, NUDGE, systemPrompt, UNREAD_CALL } from "./prompt.ts";
import { ReplyReader } from "./reply.ts";
import { prepareCall, type Prepared, runCall, type Tool, toolsFor } from "./tools.ts";
import { type Activity, type Picture, TOOL_SETS, type ToolSet, type View } from "./view.ts";

export interface ToolOptions {
  readonly tools: ToolSet;
  readonly maxTurns: number;
  readonly historyTurns: number;
  readonly historyPictures: number;
}

export const toolOptions = z.object({
  tools: z.enum(TOOL_SETS).default("planner").describe("`planner` has go_to and search; `velocity` has move"),
  maxTurns: z.int().min(1).max(1000).default(100).describe("The replies after which it gives up"),
  historyTurns: z.int().min(1).max(1000).default(16).describe("The most past turns that a request holds"),
  historyPictures: z.int().min(1).max(MAX_PICTURES).default(6).describe("The most pictures that a request holds"),
});

type Call = Prepared & { readonly id: string };

/** A call that has done its work takes two more actions at most: it brakes, and it finishes. */
const LAST_ACTIONS = 2;

/** Asks the model, carries out its calls, and asks again. A turn is one reply, and no decision takes more than one. */
class ToolLoop {
  readonly #context: Context<ToolOptions>;
  readonly #tools: readonly Tool[];
  readonly #history: History;
  readonly #reader = new ReplyReader();
  #turns = 0;
  #turn: Activity<void> | undefined;
  /** The results of the latest reply's calls so far. */
  #results: string[] = [];
  #calls: readonly Call[] = [];
  #isCalling = false;

  constructor(context: Context<ToolOptions>, start: View) {
    const { robot, options: { tools, maxTurns, historyTurns, historyPictures } } = context;
    this.#context = context;
    this.#tools = toolsFor(context, tools, start);
    const opening = [
      { role: "system", content: systemPrompt(robot, maxTurns, start) },
      { role: "user", content: briefing(start) },
    ];
    this.#history = new History(opening, historyTurns, historyPictures);
  }

  decide(view: View): Action | Promise<Action> {
    const next = this.#turn?.next(view);
    if (next && !next.done) return next.value;
    if (this.#turns < this.#context.options.maxTurns) return this.#ask();
    this.#context.note("out_of_turns");
    return { kind: "give_up" };
  }

  /** Lets the call under way say how it ended. The calls after it were never run, and have no result. */
  lastResults(view: View): string[] {
    const done = this.#results.length;
    if (done === this.#calls.length) return this.#results;
    if (this.#isCalling) {
      for (let i = 0; i < LAST_ACTIONS && this.#results.length === done; i++) this.#turn!.next(view);
    }
    return [...this.#results.slice(0, done), this.#results[done] ?? cutShort(view)];
  }

  async #ask(): Promise<Action> {
    const { chat, note } = this.#context;
    // This request carries their results.
    this.#calls = [];
    this.#results = [];
    const { message } = await chat({
      messages: this.#history.messages,
      tools: this.#tools.map(({ name, description, parameters }) => ({
        type: "function",
        function: { name, description, parameters },
      })),
    });
    if (message.hasLeft === true) {
      note("client_left");
      return { kind: "give_up" };
    }
    this.#turns++;
    const reply = this.#reader.read(message);
    const calls = reply.calls.map(({ id, name, given }) => ({ id, ...prepareCall(this.#tools, name, given) }));
    note("turn");
    for (const call of calls) note("error" in call ? "bad_call" : "tool_call");
    if (calls.length === 0) note(reply.isUnread ? "bad_call" : "no_call");
    this.#calls = calls;
    this.#isCalling = false;
    this.#turn = this.#carryOut(reply.message, reply.isUnread ? UNREAD_CALL : NUDGE);
    return this.#turn.next().value!;
  }

  *#carryOut(reply: ChatMessage, nudge: string): Activity<void> {
    // The world may have moved on while the model thought, so look again first.
    let view = yield standStill();
    this.#isCalling = true;
    const pictures: Picture[] = [];
    for (const call of this.#calls) {
      const report = yield* runCall(call, view);
      view = report.view;
      this.#results.push(report.text);
      if (report.picture) pictures.push(report.picture);
    }
    const results = this.#calls.map(({ id }, i) => ({ role: "tool", tool_call_id: id, content: this.#results[i] }));
    this.#history.add(reply, results.length > 0 ? results : [{ role: "user", content: nudge }], pictures);
  }
}

export function toolPolicy(context: Context<ToolOptions>): ToolPolicy {
  let loop: ToolLoop | undefined;
  const decide = (view: Observation): Action | Promise<Action> => {
    loop ??= new ToolLoop(context, view);
    return loop.decide(view);
  };
  return Object.assign(decide, { lastResults: (view: Observation) => loop?.lastResults(view) ?? [] });
}
