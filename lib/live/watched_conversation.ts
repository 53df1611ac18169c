import { shortened } from "../model/mod.ts";
import type { End, RecordedChat } from "../recording/mod.ts";
import { messageViews } from "../report/page/conversation_data.ts";
import type { DecisionView, TurnView } from "../report/web/report_types.ts";
import type { LiveState } from "./web/live_types.ts";

const MAX_TURNS = 30;

/** Follows the conversation of the episode on show. Each method gives what has changed, if anything has. */
export class WatchedConversation {
  #turns: DecisionView[] = [];
  #unanswered: TurnView["added"] = [];

  sent(added: RecordedChat["added"] | undefined): LiveState | undefined {
    return added && this.#add(messageViews(added));
  }

  decided(decision: DecisionView): LiveState | undefined {
    if (!decision.calls?.some(({ turn }) => turn)) return undefined;
    this.#turns = [...this.#turns, decision].slice(-MAX_TURNS);
    this.#unanswered = [];
    return { conversation: this.#turns, unanswered: [] };
  }

  ended({ toolResults }: End): LiveState | undefined {
    return toolResults &&
      this.#add(messageViews(toolResults.map((text) => ({ role: "tool", content: shortened(text) }))));
  }

  #add(messages: TurnView["added"]): LiveState {
    this.#unanswered = [...this.#unanswered, ...messages];
    return { unanswered: this.#unanswered };
  }
}
