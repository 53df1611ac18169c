import process from "node:process";

// Preloaded into a measured command, and into each of its workers.
if (!("WorkerGlobalScope" in globalThis)) {
  addEventListener("unload", () => {
    const { user, system } = process.cpuUsage();
    console.error(`peak KiB ${process.resourceUsage().maxRSS}, CPU s ${(user + system) / 1e6}`);
  });
}
