/** Loads agents, runs a user's own on a thread or in a process, and keeps their faults from reaching the run. */

export { ignoredStrayFields } from "./action_fields.ts";
export * from "./agent_session.ts";
export type { ConfiguredAgent, LoadedAgent } from "./agent_types.ts";
export * from "./child_processes.ts";
export * from "./decision.ts";
export * from "./heartbeat.ts";
export * from "./host.ts";
export type { UnfinishedEpisode } from "./journal.ts";
export { recordAnswers } from "./record_answers.ts";
export { reenact } from "./reenact.ts";
export { asksModel, configureAgent, loadBundledAgents } from "./load.ts";
export { DEFAULT_LOAD_TIMEOUT_S, EXEC_PREFIX, type Launch, pythonWithoutKeys } from "./remote/process_agent.ts";
export { AgentLost } from "./remote/protocol.ts";
export * from "./threads.ts";
export { checkEveryMs } from "./time_limit.ts";
export { readSources } from "./source_hash.ts";
export { withTimeLimit } from "./time_limit.ts";
