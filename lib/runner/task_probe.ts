import { divertLogs, guardProcess } from "../input/mod.ts";

// Loads a task's file before any other thread does, so that one that never ends loading holds up only this one.
guardProcess();
divertLogs();
addEventListener("message", async (event) => {
  await import((event as MessageEvent).data).catch(() => {});
  (globalThis as unknown as Worker).postMessage("loaded");
});
