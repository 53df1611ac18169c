/** Loads agents, runs a user's own on a thread or in a process, and keeps their faults from reaching the run. */

export { ignoredStrayFields } from "./action_fields.ts";
export * from "./agent_session.ts";
export type { ConfiguredAgent, LoadedAgent } from "./agent_types.ts";
export * from "./child_processes.ts";
export * from "./decision.ts";
export * from "./host.ts";
export { recordAnswers, type Sending } from "./model_calls.ts";
export { asksModel, configureAgent, loadBundledAgents } from "./load.ts";
export * from "./remote/process_agent.ts";
export { AgentLost } from "./remote/protocol.ts";
export { readSources } from "./source_hash.ts";
export * from "./threads.ts";
export { checkEveryMs, withTimeLimit } from "./time_limit.ts";
export * from "./watched/heartbeat.ts";
export { JOURNAL_MB, type UnfinishedEpisode } from "./watched/journal.ts";
export { reenact } from "./watched/reenact.ts";
