import process from "node:process";
import { format } from "node:util";

const STREAMS = { log: "stdout", error: "stderr", warn: "stderr" };

/** What the command that is running has printed. */
let printed;

// For good, since the commands keep the `console.log` that they find when they load.
for (const [method, stream] of Object.entries(STREAMS)) {
  const original = console[method];
  console[method] = (...words) => printed ? printed[stream] += `${format(...words)}\n` : original(...words);
}

/** Puts back these members when it is disposed of. */
function keep(target, ...names) {
  const before = names.map((name) => [name, Object.getOwnPropertyDescriptor(target, name)]);
  return {
    [Symbol.dispose]() {
      for (const [name, was] of before) was ? Object.defineProperty(target, name, was) : delete target[name];
    },
  };
}

function setEnvironment(wanted) {
  const current = Deno.env.toObject();
  for (const name of Object.keys(current)) if (!(name in wanted)) Deno.env.delete(name);
  for (const [name, value] of Object.entries(wanted)) if (current[name] !== value) Deno.env.set(name, value);
}

async function runAlone(args, cwd, env) {
  const { runCommand } = await import("../../lib/cli/program.ts");
  const { enterUsersFolder } = await import("../../lib/cli/environment.ts");
  using undo = new DisposableStack();
  undo.adopt(Deno.cwd(), (dir) => process.chdir(dir));
  undo.adopt(Deno.env.toObject(), setEnvironment);
  undo.defer(() => printed = undefined);
  // --json diverts these.
  undo.use(keep(console, "log", "info", "debug", "table", "dir"));
  undo.use(keep(Deno.stdout, "write", "writeSync", "writable"));
  for (const stream of ["stdout", "stderr"]) {
    undo.use(keep(process[stream], "write", "isTTY"));
    undo.use(keep(Deno[stream], "isTerminal"));
    process[stream].write = (text) => Boolean(printed[stream] += text);
    Object.defineProperty(process[stream], "isTTY", { value: false, configurable: true });
    Deno[stream].isTerminal = () => false;
  }
  // Not `Deno.chdir`: Playwright has Node remember the folder until this is called.
  process.chdir(cwd);
  setEnvironment(env);
  printed = { stdout: "", stderr: "" };
  const code = await runCommand(args, enterUsersFolder);
  return { code, ...printed };
}

let last = Promise.resolve();

/** Runs a command on this thread. It has the process's folder and variables meanwhile, so commands take turns. */
export function runInProcess(args, cwd, env) {
  const running = last.then(() => runAlone(args, cwd, env));
  last = running.catch(() => {});
  return running;
}
