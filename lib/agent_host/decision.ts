import type { Action } from "../agent/mod.ts";
import type { RecordedAction, RecordedCall } from "../recording/mod.ts";

/** The agent's own failure, as opposed to the model's or ours. */
export class AgentFault extends Error {}

/** The run has stopped, and will wait no longer for the agent. */
export class DecisionCancelled extends Error {}

export function lateMessage(timeoutS: number): string {
  return `The agent did not settle on an action within ${timeoutS} s`;
}

/** What came of asking an agent to decide: an action or a fault, and what it did on the way. */
export interface DecisionResult {
  readonly action?: RecordedAction;
  /** An {@linkcode AgentFault}, or what a call to the model failed with. */
  readonly failure?: unknown;
  readonly calls?: RecordedCall[];
  readonly events?: string[];
  readonly instruction?: string;
  readonly recheck?: Action["recheck"];
}
