import { existsSync, statSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import type { Channel } from "../../agent/mod.ts";
import { badInput, messageOf, quote, sha256 } from "../../input/mod.ts";
import type { LoadedAgent } from "../agent_types.ts";
import { LinkPool } from "./link_pool.ts";
import { environmentWithout, processLink } from "./process_link.ts";
import type { Introduction } from "./protocol.ts";

/** How the user has asked for agents to be started. */
export interface Launch {
  readonly python?: string;
  /** The environment variables that hold keys, beside TypeSafe's. */
  readonly secretVariables?: readonly string[];
  readonly loadTimeoutS?: number;
  /** How long an agent may take to decide, apart from model calls. By default there is no limit. */
  readonly agentTimeoutS?: number;
}

export const EXEC_PREFIX = "exec:";
/**
 * How long an agent's process may take to load, unless `--agent-timeout` is set. It is enough to fetch packages, or to
 * load a network.
 *
 * @reference Agents
 */
export const DEFAULT_LOAD_TIMEOUT_S = 60;
const SCRIPT = /^[^-].*\.(py|[cm]?[jt]s|sh|rb|jl|jar)$/;

export function isProcessAgent(given: string): boolean {
  return given.startsWith(EXEC_PREFIX) || /\.py$/i.test(given);
}

function pythonFor({ python }: Launch): string {
  const isWindows = Deno.build.os === "windows";
  const environment = Deno.env.get("VIRTUAL_ENV");
  if (python) return python;
  if (environment) return join(environment, isWindows ? "Scripts/python.exe" : "bin/python");
  return isWindows ? "python" : "python3";
}

function secretsOf({ secretVariables = [] }: Launch): string[] {
  return ["TYPESAFE_API_KEY", ...secretVariables];
}

/** The user's Python, with an environment that holds no model's key. */
export function pythonWithoutKeys(launch: Launch): { command: string; env: Record<string, string> } {
  return { command: pythonFor(launch), env: environmentWithout(secretsOf(launch)) };
}

/** An option takes values of its default's type. */
function optionsSchema(defaults: Introduction["options"]): z.ZodObject {
  const types: Record<string, z.ZodType> = { number: z.number(), boolean: z.boolean(), string: z.string() };
  return z.object(
    Object.fromEntries(
      Object.entries(defaults).map(([name, value]) => [name, (types[typeof value] ?? z.unknown()).default(value)]),
    ),
  );
}

/** A command with no name of its own is called after the script or program that it runs. */
function nameOfCommand(command: string): string {
  const words = command.split(/["'\s]+/).filter(Boolean);
  const word = words.findLast((one) => SCRIPT.test(one)) ?? words[0];
  return basename(word, extname(word));
}

/** The scripts that a command names, and its program if that is given by a relative path. Other files may be output. */
function scriptsOf(command: string): string[] {
  const words = [...command.matchAll(/"([^"]+)"|'([^']+)'|[^\s"';&|<>]+/g)].map(([all, a, b]) => a ?? b ?? all);
  return words.filter((word, i) => SCRIPT.test(word) || (i === 0 && /^\.\.?\//.test(word)))
    .filter((word) => existsSync(word) && statSync(word).isFile());
}

function hashOf(texts: readonly string[]): string {
  return sha256(texts.join()).slice(0, 16);
}

/** Whether an agent is as a run recorded it. Runs of earlier releases have the hash of a command's text alone. */
export function hasSourceHash({ sourceHash, command }: LoadedAgent, recorded: string): boolean {
  return recorded === sourceHash || (command !== undefined && recorded === hashOf([command]));
}

/** Starts a Python file or an `exec:` command, and learns from it what it needs. */
export async function loadProcessAgent(given: string, launch: Launch, signal?: AbortSignal): Promise<LoadedAgent> {
  const refuse = (problem: string): never => {
    throw badInput(new RangeError(`Cannot load the agent ${quote(given)}: ${problem}`));
  };
  const command = given.startsWith(EXEC_PREFIX) ? given.slice(EXEC_PREFIX.length).trim() : undefined;
  const file = command === undefined ? resolve(given) : undefined;
  if (command === "") refuse(`a command must follow ${EXEC_PREFIX}`);
  if (file && !existsSync(file)) refuse("it does not exist");
  if (Deno.permissions.querySync({ name: "run" }).state !== "granted") refuse("Deno must be started with --allow-run");
  const secretVariables = secretsOf(launch);
  const host = fileURLToPath(new URL("../../python/naveval/agent_host.py", import.meta.url));
  const program = file ? { command: pythonFor(launch), args: ["-B", host, file] } : { command: command! };
  const links = new LinkPool(
    () => processLink({ ...program, secretVariables }),
    launch.loadTimeoutS ?? DEFAULT_LOAD_TIMEOUT_S,
    signal,
  );
  const { name, description, needs, options, asksModel, chats, sources } = await links.introduce().catch((error) =>
    refuse(messageOf(error))
  );
  const hashes = (command === undefined ? sources : scriptsOf(command)).map((one) => sha256(Deno.readFileSync(one)));
  return {
    name: file ? basename(file, extname(file)) : name ?? nameOfCommand(command!),
    file,
    command,
    links,
    sourceHash: hashOf(command === undefined ? hashes : [command, ...hashes]),
    sources,
    definition: { description, needs: needs as Channel[], options: optionsSchema(options), asksModel, chats },
  };
}
