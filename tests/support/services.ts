import { agentFile, room, run } from "./run.ts";

export const QUESTIONS = { way: { type: "choice", instructions: "Which?", criteria: { ahead: "On", back: "Back" } } };

/** Agents that make one call and finish: with questions, and with a conversation of their own. */
export const asker = agentFile(
  `({ ask }) => () => ask(${
    JSON.stringify({ state: "A hall", questions: QUESTIONS })
  }).then(() => ({ kind: "finish" }))`,
);
export const chatter = agentFile(
  `({ chat }) => () => chat({ messages: [{ role: "user", content: "Go" }] }).then(() => ({ kind: "finish" }))`,
);

export const runChat = ({ url }, options) =>
  run({ agents: [asker], scenes: [room()], api: "chat", baseUrl: url, models: ["m"], ...options });

/** A bundled agent needs no thread for each episode. Given the reply `REACHED`, this one too finishes after one call. */
export const runPolicy = (server, options) => runChat(server, { agents: ["typesafe_policy"], ...options });
export const REACHED = '{"step": "0,0", "reached": true}';

export const refuse = (status, error, headers = {}) => Response.json({ error }, { status, headers });
