// Ends the server when its client is killed. The closed pipe is not enough: the main thread may be busy in a suite's
// code, and a fork of the client keeps the pipe open.
import process from "node:process";

const CHECK_EVERY_MS = 250;

addEventListener("message", (event) => {
  const parentPid: number = (event as MessageEvent).data;
  setInterval(() => {
    if (process.ppid !== parentPid) Deno.kill(Deno.pid, "SIGKILL");
  }, CHECK_EVERY_MS);
});
