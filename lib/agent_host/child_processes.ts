import { ChildProcess, type SpawnSyncReturns } from "node:child_process";
import { createRequire } from "node:module";
import process from "node:process";

/** In a group of its own, a process is spared the terminal's Ctrl-C, and can be ended with all that it started. */
export const HAS_PROCESS_GROUPS = Deno.build.os !== "windows";

/** That an agent is about to start a process, or that one has started or ended. */
export interface ChildNews {
  /** The name of a variable that is set to 1 in its environment, and so in that of all that it starts. */
  readonly childMark: string;
  /** Its one number is set once the agent may start no more. */
  readonly isOver?: Int32Array;
  /** Not known for a process that the agent waits for with a blocking call. */
  readonly childPid?: number;
  readonly isRunning?: boolean;
}

const SIGINT_CODE = 130;
/** Longer than an interrupted run waits for a decision. */
const STOP_WAIT_MS = 3000;

const SHELL = "/bin/sh";
const LIST_MARKED = Deno.build.os === "linux"
  ? 'grep -lsF "$0=1" /proc/[0-9]*/environ | cut -d/ -f3'
  : `ps -AEww -o pid=,command= | awk -v mark="$0" 'index($0, mark "=1") { print $1 }'`;
/** Once its input closes, ends each process that has the mark `$0`. It looks again, as they may have started more. */
const REAP = `read -r _; for _ in 1 2 3 4 5; do pids=$(${LIST_MARKED}); [ "$pids" ] || break; kill -9 $pids; done`;

/** Taken before `reportChildren` replaces it. */
const { Command } = Deno;

export function newChildMark(): string {
  return `NAVEVAL_AGENT_${crypto.randomUUID().replaceAll("-", "")}`;
}

function mayRun(command: string): boolean {
  return Deno.permissions.querySync({ name: "run", command }).state === "granted";
}

function reaperOf(mark: string, stdin: "piped" | "null"): Deno.Command {
  return new Command(SHELL, { args: ["-c", REAP, mark], stdin, stdout: "null", stderr: "null", detached: true });
}

/** Windows has no groups, but can end a process with its descendants. */
function killGroup(pid: number): void {
  try {
    if (HAS_PROCESS_GROUPS) process.kill(-pid, "SIGKILL");
    else if (!mayRun("taskkill")) process.kill(pid, "SIGKILL");
    else new Command("taskkill", { args: ["/T", "/F", "/PID", String(pid)] }).outputSync();
  } catch {
    // It has already ended.
  }
}

const withChildren = new Set<ChildProcesses>();

/** Ends what the agents of this thread have started. */
export function killAllChildren(): void {
  withChildren.forEach((children) => children.kill());
}

addEventListener("unload", killAllChildren);

/**
 * The processes that an agent starts, and all that they start, end when it times out or the run ends, even if naveval
 * is killed. They are found by their group, and by a variable `NAVEVAL_AGENT_…` in their environment. On Windows, which
 * has not been tried, `taskkill` ends the tree of each that still runs: it misses those of a blocking call, and a
 * killed naveval cannot run it.
 *
 * @reference Agents
 */
export class ChildProcesses {
  readonly #pids = new Set<number>();
  #first: ChildNews | undefined;
  /** Waits on a pipe, which closes even if naveval is killed outright. */
  #reaper: Deno.ChildProcess | undefined;
  #isKilled = false;

  hear(news: ChildNews): void {
    const { childMark, childPid, isRunning } = news;
    if (childPid !== undefined && isRunning) this.#pids.add(childPid);
    else if (childPid !== undefined) this.#pids.delete(childPid);
    this.#first ??= news;
    withChildren.add(this);
    if (HAS_PROCESS_GROUPS && mayRun(SHELL)) {
      this.#reaper ??= reaperOf(childMark, "piped").spawn();
      this.#reaper.unref();
    }
    if (this.#isKilled) this.kill();
  }

  kill(): void {
    this.#isKilled = true;
    withChildren.delete(this);
    if (this.#first?.isOver) Atomics.store(this.#first.isOver, 0, 1);
    this.#pids.forEach(killGroup);
    this.#pids.clear();
    if (!this.#reaper) return;
    // The waiting reaper could not be waited for here.
    reaperOf(this.#first!.childMark, "null").outputSync();
    this.#reaper.stdin.close().catch(() => {});
    this.#reaper = undefined;
  }
}

interface NodeSpawnOptions {
  readonly env?: object;
  readonly envPairs?: readonly string[];
  readonly detached?: boolean;
}

type NodeSpawn = (this: ChildProcess, options: NodeSpawnOptions) => unknown;

/** In a Deno without it, a process that a blocking call of Node's starts is not marked. */
function privateChildModule(): { spawnSync?: NodeSpawn } {
  try {
    return createRequire(import.meta.url)("internal/child_process");
  } catch {
    return {};
  }
}

/** Has this thread mark and report each process that it starts, since a thread that hangs cannot end them itself. */
export function reportChildren(report: (news: ChildNews) => void): Disposable {
  const childMark = newChildMark();
  const isOver = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const marked = <Options extends NodeSpawnOptions>(options: Options, env = options.env): Options => {
    // A thread that is busy runs on after it has been told to end.
    if (Atomics.load(isOver, 0)) throw new Error("Cannot start a process as the agent has been stopped");
    report({ childMark, isOver });
    return { ...options, env: { ...env, [childMark]: "1" }, detached: HAS_PROCESS_GROUPS };
  };
  const tell = (childPid: number | undefined, isRunning: boolean): void => report({ childMark, childPid, isRunning });
  // Deno gives a blocking call's process no group of its own. A Ctrl-C that ends it must not pass for a fault.
  const waitIfInterrupted = (signal: string | null, code: number | null): void => {
    if (signal === "SIGINT" || code === SIGINT_CODE) Atomics.wait(isOver, 0, 0, STOP_WAIT_MS);
  };

  class ReportedCommand extends Command {
    readonly #command: string | URL;
    readonly #options: Deno.CommandOptions;

    constructor(command: string | URL, options: Deno.CommandOptions = {}) {
      super(command, options);
      this.#command = command;
      this.#options = options;
    }

    override spawn(): Deno.ChildProcess {
      return this.#spawn(this.#options);
    }

    override output(): Promise<Deno.CommandOutput> {
      const { stdin = "null", stdout = "piped", stderr = "piped" } = this.#options;
      return stdin === "piped" ? super.output() : this.#spawn({ ...this.#options, stdin, stdout, stderr }).output();
    }

    override outputSync(): Deno.CommandOutput {
      const output = new Command(this.#command, marked(this.#options)).outputSync();
      waitIfInterrupted(output.signal, output.code);
      return output;
    }

    #spawn(options: Deno.CommandOptions): Deno.ChildProcess {
      const child = new Command(this.#command, marked(options)).spawn();
      const onEnd = (): void => tell(child.pid, false);
      tell(child.pid, true);
      child.status.then(onEnd, onEnd);
      return child;
    }
  }
  const shorthand =
    (method: "spawn" | "output" | "outputSync") =>
    (command: string | URL, second?: string[] | Deno.CommandOptions, third?: Deno.CommandOptions): unknown =>
      new ReportedCommand(command, Array.isArray(second) ? { ...third, args: second } : second)[method]();

  // Every function of node:child_process ends in one of these two.
  const nodeChild = ChildProcess.prototype as unknown as { spawn: NodeSpawn };
  const nodeInternals = privateChildModule();
  const { spawn } = nodeChild;
  const { spawnSync } = nodeInternals;

  const replacements = new DisposableStack();
  const replace = (target: object, members: object): void => {
    const before = Object.fromEntries(Object.keys(members).map((name) => [name, Reflect.get(target, name)]));
    Object.assign(target, members);
    replacements.defer(() => void Object.assign(target, before));
  };
  replace(Deno, {
    Command: ReportedCommand,
    spawn: shorthand("spawn"),
    spawnAndWait: shorthand("output"),
    spawnAndWaitSync: shorthand("outputSync"),
  });
  replace(nodeChild, {
    spawn(this: ChildProcess, options: NodeSpawnOptions): void {
      spawn.call(this, { ...marked(options), envPairs: [...options.envPairs ?? [], `${childMark}=1`] });
      tell(this.pid, true);
      this.once("exit", () => tell(this.pid, false));
    },
  });
  replace(nodeInternals, {
    spawnSync(this: ChildProcess, options: NodeSpawnOptions): unknown {
      const result = spawnSync!.call(this, marked(options, options.env ?? process.env)) as SpawnSyncReturns<unknown>;
      waitIfInterrupted(result.signal, result.status);
      return result;
    },
  });
  return replacements;
}
