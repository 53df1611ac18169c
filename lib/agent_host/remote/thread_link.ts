import { basename } from "node:path";
import { areLogsDiverted, quote } from "../../input/mod.ts";
import { MEMORY_LIMIT_MB, Thread } from "../threads.ts";
import { AgentLost, type AgentMessage, type Link } from "./protocol.ts";

/** Runs a user's TypeScript agent on a thread apart from its episode, which can then go on if the agent hangs. */
export function threadLink(path: string, timeoutS = Infinity): Link {
  const lose = (reason: string): void => link.listener(new AgentLost(reason));
  const thread = new Thread<AgentMessage>(new URL("./thread_host.ts", import.meta.url), {
    onMessage: (message) => link.listener(message),
    onError: ({ message }) => lose(message),
    onOutOfMemory: () => lose(`${quote(basename(path))} ran out of memory: it may hold ${MEMORY_LIMIT_MB} MB`),
  });
  const link: Link = { listener: () => {}, send: (message) => thread.send(message), close: () => thread.close() };
  thread.send({ type: "load", path, timeoutS, divertsLogs: areLogsDiverted() });
  return link;
}
