import { areLogsDiverted } from "../../input/mod.ts";
import { ChildProcesses } from "../child_processes.ts";
import { AgentLost, type Link } from "./protocol.ts";

/** Runs a user's TypeScript agent on a thread apart from its episode, which can then go on if the agent hangs. */
export function threadLink(path: string, timeoutS = Infinity): Link {
  const worker = new Worker(new URL("./thread_host.ts", import.meta.url), { type: "module" });
  const children = new ChildProcesses();
  const link: Link = {
    listener: () => {},
    send: (message) => worker.postMessage(message),
    close() {
      worker.terminate();
      children.kill();
    },
  };
  worker.onmessage = ({ data }) => "childPid" in data ? children.hear(data) : link.listener(data);
  worker.onerror = (event) => {
    event.preventDefault();
    link.listener(new AgentLost(event.message));
  };
  worker.postMessage({ type: "load", path, timeoutS, divertsLogs: areLogsDiverted() });
  return link;
}
