import type { Context, Policy } from "../../agent/mod.ts";
import { checkRequest, type ModelRequest } from "../../model/mod.ts";
import { copyOfRequest, withOwnParts } from "../copies.ts";
import { type HostContext, InlineAgent, type RunningAgent } from "../hosting.ts";
import type { Heartbeat } from "./heartbeat.ts";

/** Calls a user's agent directly, while another thread keeps its time, and can read what it did if it hangs. */
export function watchedAgent(
  start: (context: HostContext["context"]) => Policy | PromiseLike<Policy>,
  { context, key }: HostContext,
  heartbeat: Heartbeat,
  timeoutS: number,
): RunningAgent {
  const { journal } = heartbeat;
  let isOver = false;
  const note = (event: string): void => {
    context.note(event);
    if (!isOver) journal.add({ type: "note", event: String(event) });
  };
  const ask = ((given: ModelRequest): Promise<unknown> => {
    if (isOver) return context.ask(given);
    checkRequest(given);
    const request = copyOfRequest(given);
    return heartbeat.excuse(() => {
      const asking = context.ask(request);
      journal.add({ type: "ask", request });
      return asking;
    });
  }) as Context["ask"];
  const agent = new InlineAgent(() => start({ ...context, ask, note }), () => journal.add({ type: "started" }));
  if (key) journal.begin(key);
  return {
    get isInStart() {
      return agent.isInStart;
    },
    pause: () => heartbeat.beginSlice(timeoutS),
    decide(observation, recheck) {
      heartbeat.enter();
      return agent.decide(withOwnParts(observation), recheck);
    },
    decided(checked) {
      if (checked) journal.add(checked);
      heartbeat.leave();
    },
    end() {
      isOver = true;
      journal.clear();
      return heartbeat.endSlice();
    },
  };
}
