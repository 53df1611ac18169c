import { once } from "node:events";
import { spawn } from "node:child_process";
import { z } from "zod";
import { explain, messageOf, quote } from "../../input/mod.ts";
import { ChildProcesses, HAS_PROCESS_GROUPS, newChildMark } from "../child_processes.ts";
import { type Frame, frameReader, toFrame } from "../codec/frames.ts";
import { AGENT_MESSAGE_TYPES, AgentLost, type AgentMessage, agentMessageSchema, type Link } from "./protocol.ts";

/**
 * How long an idle agent's process has to exit once its input closes, so that it can save its logs. One that is
 * deciding or loading is ended at once.
 *
 * @reference Agents
 */
const EXIT_WAIT_MS = 3000;
/** A child of the agent may hold its pipe open after it has died. */
const LAST_OUTPUT_MS = 300;

/** A program to start, with the environment variables that it must not see. */
export interface Program {
  readonly command: string;
  /** Undefined for a line that the shell is to read. */
  readonly args?: readonly string[];
  readonly secretVariables: readonly string[];
}

export function environmentWithout(secretVariables: readonly string[]): Record<string, string> {
  const secrets = secretVariables.map((name) => Deno.env.get(name)).filter(Boolean);
  return Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([, value]) => !secrets.includes(value)));
}

/** A line that a Python agent has printed. It is wrapped, since it might look like a message. */
const printSchema = z.strictObject({ type: z.literal("print"), text: z.string() });

/** Anything that is not meant for the runner, such as a banner from ssh or a JSON log, is given back as text. */
function readFrame({ line, json: given, error: jsonError }: Frame): AgentMessage | string | undefined {
  if (jsonError && AGENT_MESSAGE_TYPES.includes(line.match(/^\s*\{\s*"type"\s*:\s*"(\w+)"/)?.[1])) {
    return { type: "fault", message: `It wrote a message that is not JSON: ${messageOf(jsonError)}` };
  }
  if (!(given instanceof Object && "type" in given && AGENT_MESSAGE_TYPES.includes(given.type))) {
    return printSchema.safeParse(given).data?.text ?? (line.trim() ? line : undefined);
  }
  const { data, error } = agentMessageSchema.safeParse(given);
  return data ?? { type: "fault", message: `It wrote an invalid message: ${explain(error, given)}` };
}

/** Starts a program that speaks JSON lines on its standard input and output. */
export function processLink({ command, args, secretVariables }: Program): Link {
  const childMark = newChildMark();
  const child = spawn(command, args ?? [], {
    shell: !args,
    detached: HAS_PROCESS_GROUPS,
    env: { ...environmentWithout(secretVariables), [childMark]: "1" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const children = new ChildProcesses();
  children.hear({ childMark, childPid: child.pid, isRunning: true });
  let isClosed = false;
  const link: Link = {
    listener: () => {},
    send(message) {
      const { line, bytes } = toFrame(message);
      for (const part of [line, ...bytes]) child.stdin.write(part);
    },
    async finish() {
      child.stdin.end();
      await once(child, "exit", { signal: AbortSignal.timeout(EXIT_WAIT_MS) }).catch(() => {});
    },
    close() {
      isClosed = true;
      child.stdin?.destroy();
      child.stdout?.destroy();
      children.kill();
    },
  };
  const lose = (reason: string): void => {
    if (!isClosed) link.listener(new AgentLost(reason));
    link.close();
  };
  child.on("error", (error) => {
    const reason = "code" in error && error.code === "ENOENT" ? "it does not exist" : error.message;
    lose(`${quote(command)} cannot be started: ${reason}`);
  });
  const onEnd = (code: number | null, signal: string | null): void => {
    const hint = signal === "SIGKILL" ? ", as it does when memory runs out" : "";
    lose(`its process ended with ${signal ?? `exit code ${code}`}${hint}`);
  };
  child.on("close", onEnd);
  child.on("exit", (code, signal) => Deno.unrefTimer(setTimeout(() => onEnd(code, signal), LAST_OUTPUT_MS)));
  child.stdin?.on("error", () => {});
  const read = frameReader((frame) => {
    const said = readFrame(frame);
    if (typeof said === "string") console.error("%s", link.label === undefined ? said : `[${link.label}] ${said}`);
    else if (said) link.listener(said);
  });
  child.stdout?.on("data", (chunk) => {
    try {
      read(chunk);
    } catch (error) {
      lose(`its output cannot be read: ${messageOf(error)}`);
    }
  });
  return link;
}
