// Ends the server when its client is killed. The closed pipe is not enough: the main thread may be busy in a suite's
// code, and a fork of the client keeps the pipe open.
import process from "node:process";

const CHECK_EVERY_MS = 250;

/** An orphan gets a new parent, except on Windows. There the old one has to be looked for. */
function hasEnded(parentPid: number): boolean {
  if (process.ppid !== parentPid) return true;
  try {
    process.kill(parentPid, 0);
    return false;
  } catch (error) {
    return (error as { code?: string }).code === "ESRCH";
  }
}

addEventListener("message", (event) => {
  const parentPid: number = (event as MessageEvent).data;
  setInterval(() => {
    if (hasEnded(parentPid)) Deno.kill(Deno.pid, "SIGKILL");
  }, CHECK_EVERY_MS);
});
