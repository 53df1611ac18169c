import { setTimeout as sleep } from "node:timers/promises";

export function isRunning(pid) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", pid] }).outputSync();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}

export async function hasEnded(pid) {
  for (let tries = 0; tries < 200 && isRunning(pid); tries++) await sleep(50);
  return !isRunning(pid);
}
