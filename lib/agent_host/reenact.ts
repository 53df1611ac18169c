import type { Action, Context, Policy } from "../agent/mod.ts";
import type { ConfiguredAgent } from "./agent_types.ts";
import type { JournalEntry } from "./journal.ts";
import { withPictureBytes } from "./remote/remote_episode.ts";

export function lateMessage(timeoutS: number): string {
  return `The agent did not settle on an action within ${timeoutS} s`;
}

/** A stand-in that does what an agent did, and then fails as one that is too late. It runs none of the agent's code. */
export function reenact(agent: ConfiguredAgent, entries: readonly JournalEntry[]): ConfiguredAgent {
  const left = entries.values();
  const start = ({ ask, note }: Context): Policy =>
    async function decide(): Promise<Action> {
      for (let entry = left.next().value; entry; entry = left.next().value) {
        if ("note" in entry) note(entry.note);
        else if ("ask" in entry) await ask(withPictureBytes(entry.ask));
        else if ("action" in entry) {
          const stray = entry.strayField === undefined ? {} : { [entry.strayField]: null };
          return { ...entry.action, ...stray, recheck: entry.hasRecheck && decide } as Action;
        }
      }
      throw new Error(lateMessage(agent.timeoutS));
    };
  return { ...agent, links: undefined, timeoutS: Infinity, definition: { ...agent.definition, start } };
}
