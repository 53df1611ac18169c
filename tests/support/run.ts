import assert from "node:assert/strict";
import { join } from "node:path";
import { replay } from "../../lib/evaluate/mod.ts";
import { isBadInput } from "../../lib/input/mod.ts";
import { evaluate } from "../../mod.ts";
import { ROOT, tempDir, tempFile } from "./files.ts";
import { runInProcess } from "./in_process.ts";

/** This process's variables with some more, and with none of this machine's TypeSafe settings. */
function environmentWith(env) {
  const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => !/^TYPESAFE_|^INIT_CWD$/.test(name));
  return { ...Object.fromEntries(inherited), NO_COLOR: "1", ...env };
}

/** Starts a task as a user in `cwd` would. */
export function spawn(
  args,
  { cwd = tempDir(), env = {}, denoFlags = [], shell = "", root = ROOT, stdin = "null" } = {},
) {
  const [task, ...rest] = args;
  const { tasks } = JSON.parse(Deno.readTextFileSync(join(root, "deno.json")));
  // A change of V8 flags makes Deno compile afresh, so every command gets eval's, as from npm's launcher.
  const flags = [
    ...(tasks[task] ?? tasks.list).split(" ").filter((word) => /^-\w/.test(word)),
    ...tasks.eval.split(" ").filter((word) => word.startsWith("--v8-flags=")),
  ];
  const [program, ...before] = shell ? ["sh", "-c", `${shell}; exec "$@"`, "sh", Deno.execPath()] : [Deno.execPath()];
  return new Deno.Command(program, {
    args: [
      ...before,
      "run",
      ...flags,
      ...denoFlags,
      "--config",
      join(root, "deno.json"),
      join(root, "lib/cli/main.ts"),
      task,
      ...rest,
    ],
    cwd,
    clearEnv: true,
    env: environmentWith(env),
    stdin,
    stdout: "piped",
    stderr: "piped",
  }).spawn();
}

/** Lines of progress depend on the machine's speed, so they are left out. */
export async function finish(child) {
  const { code, stdout, stderr } = await child.output();
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr).replace(/^.*… \d+ s\n/gm, "") };
}

/** Reads a running command's standard error as far as a pattern, and gives the match. */
export function watchStderr(child) {
  const reader = child.stderr.pipeThrough(new TextDecoderStream()).getReader();
  let printed = "";
  return {
    async until(pattern) {
      while (!pattern.test(printed)) {
        const { value, done } = await reader.read();
        if (done) throw new Error(`The command ended without ${pattern}: ${printed}`);
        printed += value;
      }
      return printed.match(pattern)[0];
    },
  };
}

/** Costs half a second of CPU, so it is for what only a process shows: signals, permissions, what an agent prints. */
export const launch = (args, options) => finish(spawn(args, options));

/** Runs a command in this process. What its threads and child processes print is not caught: `launch` it for that. */
export const cli = (args, { cwd = tempDir(), env = {} } = {}) => runInProcess(args, cwd, environmentWith(env));

/** Test files already run side by side, so more threads would only warm up the same code again. */
export const run = (options) => evaluate({ out: tempDir(), baselines: false, workers: 1, onSpending() {}, ...options });

export const resume = (out, options) => evaluate({ out, resume: true, onSpending() {}, ...options });

/** Whether a run has all that it planned. A command exits with 3 if not. */
export const isComplete = ({ results, stopped }) =>
  stopped === undefined && results.every(({ success }) => success !== null);

/** Some work must fail as the user's mistake, for which a command prints the message and exits with 2. */
export const assertRefused = (work, message) =>
  assert.rejects(work, (error) => {
    assert.ok(isBadInput(error), error);
    assert.match(error.message, message);
    return true;
  });

/** A run must have a score for each episode, and give the same recordings when it is driven again. */
export async function assertReplays(dir) {
  const { episodes, unscored, differences, storedDifferences } = await replay(dir, {});
  assert.deepEqual([episodes > 0, unscored, differences, storedDifferences], [true, 0, [], undefined]);
}

/** A 10 × 6 m room with one case, a point goal 8 m straight ahead. */
export const room = ({ testCase = {}, ...rest } = {}) => ({
  format: "naveval-scene/1",
  id: "room",
  bounds: [0, 0, 10, 6],
  cases: [{ id: "go", start: [1, 3, 0], goal: { point: [9, 3] }, arrivalM: 0.5, ...testCase }],
  ...rest,
});

export const wall = (id, center, size, rest = {}) => ({ id, kind: "wall", shape: "box", center, size, ...rest });

export const agentFile = (start, needs = [], name = "probe") =>
  tempFile(`${name}.ts`, `export default { needs: ${JSON.stringify(needs)}, start: ${start} };`);

/** An agent that takes these actions in order, and then finishes. */
export const scriptedAgent = (actions, name, needs = []) =>
  agentFile(
    `() => { const left = ${JSON.stringify(actions)}; return () => left.shift() ?? { kind: "finish" }; }`,
    needs,
    name,
  );

export const drive = (forwardMps, holdS, rest = {}) => ({ kind: "drive", forwardMps, turnRadps: 0, holdS, ...rest });

/** Drives one episode, and gives its result with its folder. */
export async function episode(scene, agent, options = {}) {
  const { dir, results: [result] } = await run({
    scenes: [scene],
    agents: [Array.isArray(agent) ? scriptedAgent(agent) : agent],
    ...options,
  });
  return { ...result, dir, folder: join(dir, result.episode) };
}
