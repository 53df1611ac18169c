import { ChildProcess } from "node:child_process";
import process from "node:process";

/** In a group of its own, a process is spared the terminal's Ctrl-C, and can be ended with all that it started. */
export const HAS_PROCESS_GROUPS = Deno.build.os !== "windows";

/** That an agent's child process has started or ended. */
export interface ChildNews {
  readonly childPid: number;
  readonly isRunning: boolean;
}

export function killGroup(pid: number): void {
  try {
    process.kill(HAS_PROCESS_GROUPS ? -pid : pid, "SIGKILL");
  } catch {
    // It has already ended.
  }
}

const withChildren = new Set<ChildProcesses>();

addEventListener("unload", () => withChildren.forEach((children) => children.kill()));

/** The processes that one copy of a TypeScript agent has started. They end with naveval at the latest. */
export class ChildProcesses {
  readonly #pids = new Set<number>();

  hear({ childPid, isRunning }: ChildNews): void {
    if (isRunning) this.#pids.add(childPid);
    else this.#pids.delete(childPid);
    withChildren.add(this);
  }

  kill(): void {
    this.#pids.forEach(killGroup);
    this.#pids.clear();
    withChildren.delete(this);
  }
}

/** Has this thread report each process that it starts, since a thread in an endless loop cannot end them itself. */
export function reportChildren(report: (news: ChildNews) => void): Disposable {
  const { Command } = Deno;
  const nodeChild = ChildProcess.prototype as unknown as { spawn(this: ChildProcess, options: object): void };
  const { spawn } = nodeChild;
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

    #spawn(options: Deno.CommandOptions): Deno.ChildProcess {
      const child = new Command(this.#command, { ...options, detached: HAS_PROCESS_GROUPS }).spawn();
      const onEnd = (): void => report({ childPid: child.pid, isRunning: false });
      report({ childPid: child.pid, isRunning: true });
      child.status.then(onEnd, onEnd);
      return child;
    }
  }
  Object.assign(Deno, { Command: ReportedCommand });
  nodeChild.spawn = function (options): void {
    spawn.call(this, { ...options, detached: HAS_PROCESS_GROUPS });
    const childPid = this.pid;
    if (childPid === undefined) return;
    report({ childPid, isRunning: true });
    this.once("exit", () => report({ childPid, isRunning: false }));
  };
  return {
    [Symbol.dispose](): void {
      Object.assign(Deno, { Command });
      nodeChild.spawn = spawn;
    },
  };
}
