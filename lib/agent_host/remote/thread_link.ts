import { areLogsDiverted } from "../../input/mod.ts";
import { AgentLost, type Link } from "./protocol.ts";

/** Runs a user's TypeScript agent on a thread of its own, since only a thread can be stopped in an endless loop. */
export function threadLink(path: string): Link {
  const worker = new Worker(new URL("./thread_host.ts", import.meta.url), { type: "module" });
  const link: Link = {
    listener: () => {},
    send: (message) => worker.postMessage(message),
    close: () => worker.terminate(),
  };
  worker.onmessage = ({ data }) => link.listener(data);
  worker.onerror = (event) => {
    event.preventDefault();
    link.listener(new AgentLost(event.message));
  };
  worker.postMessage({ type: "load", path, divertsLogs: areLogsDiverted() });
  return link;
}
