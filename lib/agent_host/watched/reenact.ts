import type { ConfiguredAgent } from "../agent_types.ts";
import { lateMessage } from "../decision.ts";
import type { HostContext, RunningAgent } from "../hosting.ts";
import type { JournalEntry } from "./journal.ts";

/** A stand-in that does what an agent did, and then fails as one that is too late. It runs none of the agent's code. */
export function reenact(agent: ConfiguredAgent, entries: readonly JournalEntry[]): ConfiguredAgent {
  const left = entries.values();
  const start = ({ context }: HostContext): RunningAgent => ({
    isInStart: !entries.some(({ type }) => type === "started"),
    decide: async function decide(): Promise<unknown> {
      for (let entry = left.next().value; entry; entry = left.next().value) {
        if (entry.type === "note") context.note(entry.event);
        else if (entry.type === "ask") await context.ask(entry.request);
        else if (entry.type === undefined) {
          const stray = entry.strayField === undefined ? {} : { [entry.strayField]: null };
          return { ...entry.action, ...stray, recheck: entry.hasRecheck && decide };
        }
      }
      throw new Error(lateMessage(agent.timeoutS));
    },
  });
  return { ...agent, timeoutS: Infinity, start };
}
