#!/usr/bin/env node
// The `naveval` that npm installs. It runs the TypeScript as it is, on the Deno that came with it.
// package.json lists that as optional only because Deno would otherwise run tasks through npm's copy, and fail.
const { spawn, spawnSync } = require("node:child_process");
const { constants } = require("node:os");
const { join } = require("node:path");
const process = require("node:process");

const config = join(__dirname, "../../deno.json");
// Left alone, V8 lets each thread's heap grow to several times what it holds, and keeps a crowd's short-lived positions
// among its long-lived objects. The eval task has the flags that stop it, and that count typed arrays as memory.
const heap = require(config).tasks.eval.split(" ").find((word) => word.startsWith("--v8-flags="));
// Deno's own launcher passes no signal on, so the binary is started directly.
const deno = require("deno/install_api.cjs").runInstall();
// A V8 flag that a later Deno has dropped would be fatal.
const flags = spawnSync(deno, ["eval", "--no-config", heap, "0"]).status === 0 ? [heap] : [];
const args = ["run", "-q", "-P=drive", ...flags, "--config", config, join(__dirname, "main.ts")];
const child = spawn(deno, [...args, ...process.argv.slice(2)], { stdio: "inherit" });
// On Windows the console tells the child itself, and a kill would end it before it could stop a robot.
const isWindows = process.platform === "win32";
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"]) {
  process.on(signal, () => isWindows || child.kill(signal));
}
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
