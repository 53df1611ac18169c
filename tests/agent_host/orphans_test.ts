// What Windows relies on, tried here with stand-ins: it has no process groups, and an orphan keeps its parent's id.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { exec } from "../support/checkout.ts";
import { readText, ROOT, tempDir, tempFile, write } from "../support/files.ts";
import { python } from "../support/python.ts";

const urlOf = (file) => JSON.stringify(import.meta.resolve(`../../lib/${file}`));
const runScript = (source, { config = "deno.json", env = {} }) =>
  exec(ROOT, Deno.execPath(), ["run", "-A", "--config", config, tempFile("main.js", source)], env);

Deno.test("a Python agent that is stuck ends once nothing reads its output, though its parent lives", async () => {
  const agent = tempFile("stuck.py", "import time\ntime.sleep(30)");
  const args = [join(ROOT, "lib/python/naveval/agent_host.py"), agent];
  const child = new Deno.Command(python, { args, stdin: "null", stdout: "piped", detached: true }).spawn();
  await child.stdout.cancel();
  assert.equal((await child.status).signal, "SIGKILL");
});

Deno.test("the simulator ends with its client, though its parent's id stays the same", async () => {
  const fake = tempFile(
    "process.js",
    `const fake = { kill: process.kill };
    addEventListener("message", ({ data }) => fake.ppid = data);
    export default fake;`,
  );
  const config = tempFile("deno.json", { imports: { "node:process": pathToFileURL(fake).href } });
  const { code, stdout, stderr } = await runScript(
    `const client = new Deno.Command("sleep", { args: ["30"] }).spawn();
    new Worker(${urlOf("gym/parent_watch.ts")}, { type: "module" }).postMessage(client.pid);
    setTimeout(() => (console.log("lived"), client.kill()), 700);
    setTimeout(() => Deno.exit(), 30_000);`,
    { config },
  );
  assert.deepEqual([code, stdout.trim()], [137, "lived"], stderr);
});

Deno.test("without process groups, an agent's whole tree is given to taskkill", async () => {
  const folder = tempDir();
  write(join(folder, "taskkill"), `#!/bin/sh\necho "$@" > '${folder}/args'`);
  Deno.chmodSync(join(folder, "taskkill"), 0o755);
  const { stdout, stderr } = await runScript(
    `Object.defineProperty(Deno, "build", { value: { ...Deno.build, os: "windows" } });
    const { ChildProcesses } = await import(${urlOf("agent_host/child_processes.ts")});
    const child = new Deno.Command("/bin/cat", { stdin: "piped" }).spawn();
    const children = new ChildProcesses();
    children.hear({ childMark: "MARK", childPid: child.pid, isRunning: true });
    children.kill();
    await child.stdin.close();
    console.log(String(child.pid));`,
    { env: { PATH: folder } },
  );
  assert.equal(readText(folder, "args"), `/T /F /PID ${stdout}`, stderr);
});
