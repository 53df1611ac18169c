import assert from "node:assert/strict";
import { join } from "node:path";
import { withTimeLimit } from "../../lib/agent_host/mod.ts";
import { Journal } from "../../lib/agent_host/watched/journal.ts";
import { recordLate } from "../../lib/evaluate/execute/late_episode.ts";
import { readJson, readLines, readText, ROOT, tempDir, tempFile, write } from "../support/files.ts";
import { python } from "../support/python.ts";
import { launch, room } from "../support/run.ts";

Deno.test("what drives an episode does not know how its agent is hosted", () => {
  const files = ["runner/episode", "runner/timed_agent", "evaluate/execute/episode_driver"];
  for (const file of [...files, "agent_host/agent_session", "agent_host/model_calls"]) {
    assert.doesNotMatch(readText(ROOT, `lib/${file}.ts`), /heartbeat|journal|reenact|RemoteAgent|\blinks\b/i, file);
  }
  assert.doesNotMatch(readText(ROOT, "lib/agent_host/agent_session.ts"), /chances|search/i);
});

Deno.test("a journal keeps a picture as its bytes, and a warning tells of one that was too small", async () => {
  const journal = new Journal(new SharedArrayBuffer(4000));
  const key = { arm: "mine", scene: "room", case: "go", seed: 0 };
  const ask = { type: "ask", request: { state: "view", images: { view: new Uint8Array(3500).fill(10) } } };
  journal.begin(key);
  journal.add(ask);
  assert.deepEqual(journal.read().entries[0].request, ask.request);
  journal.add(ask);
  const warnings = [];
  assert.equal(await recordLate({ settings: { onWarning: (text) => warnings.push(text) } }, journal.read()), false);
  assert.match(warnings[0], /"mine" was late in room\/go .* driven again/);
  journal.begin(key);
  assert.deepEqual(journal.read(), { key, entries: [] });
});

Deno.test("withTimeLimit passes arguments on, and ends a loop each time, even within another", () => {
  const add = withTimeLimit((a, b) => a + b, 60);
  const spin = withTimeLimit(() => {
    while (add(1, 2) === 3);
  }, 0.02);
  assert.throws(spin, /timed out/);
  assert.throws(spin, /timed out/);
  assert.equal(add(1, 2), 3);
});

Deno.test("with no private API, an agent still drives, and is still judged late", async () => {
  const remove = `Object.defineProperty(Deno, "internal", { value: undefined });`;
  const agent = tempFile(
    "mine.ts",
    `${remove}
    let episodes = 0;
    export default { needs: [], start() {
      if (++episodes === 2) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
      return ({ timeS }) => timeS > 1 ? { kind: "give_up" } : { kind: "drive", forwardMps: 0, turnRadps: 0 };
    } };`,
  );
  for (const scene of [room(), room({ testCase: { timeLimitS: 600 } })]) {
    const out = tempDir();
    const flags = ["--scene", tempFile("room.json", scene), "--seeds", "2", "--agent-timeout", "1", "--out", out];
    const { stderr } = await launch(["eval", "--agent", agent, "--no-baselines", ...flags], {
      denoFlags: ["--preload", tempFile("remove.js", remove)],
    });
    assert.deepEqual(readLines(out, "results.jsonl").map(({ outcome }) => outcome), ["gave_up", "agent_fault"], stderr);
  }
});

Deno.test("each launcher passes the V8 flags, and does without them if one is unknown", async () => {
  const { eval: task } = readJson(ROOT, "deno.json").tasks;
  for (const [flag, wanted] of [["--expose-gc", "function"], ["--no-such-flag", "undefined"]]) {
    const app = tempDir();
    const tasks = { eval: task.replace("--v8-flags=", `--v8-flags=${flag},`) };
    write(join(app, "deno.json"), JSON.stringify({ tasks, permissions: { drive: { env: true } } }));
    write(join(app, "lib/cli/main.ts"), "console.log(typeof gc, Deno.args.at(-1));");
    write(join(app, "node_modules/deno/install_api.cjs"), "exports.runInstall = () => process.execPath;");
    for (const file of ["lib/cli/launcher.cjs", "lib/python/naveval/launcher.py"]) {
      write(join(app, file), readText(ROOT, file));
    }
    const fromPython = "from lib.python.naveval.launcher import *; subprocess.run([*naveval_command(), 'last'])";
    const commands = [
      [Deno.execPath(), "task", "eval", "last"],
      [Deno.execPath(), "run", "-A", "--node-modules-dir=manual", "lib/cli/launcher.cjs", "last"],
      [python, "-c", fromPython],
    ];
    for (const [program, ...args] of commands) {
      const env = { NAVEVAL_DENO: Deno.execPath() };
      const { stdout, stderr } = await new Deno.Command(program, { args, cwd: app, env }).output();
      const decoder = new TextDecoder();
      assert.equal(decoder.decode(stdout).trim(), `${wanted} last`, decoder.decode(stderr));
    }
  }
});
