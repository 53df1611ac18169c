import process from "node:process";

// Preloaded into a measured command, and into each of its workers.
if (!("WorkerGlobalScope" in globalThis)) {
  addEventListener("unload", () => console.error(`peak KiB ${process.resourceUsage().maxRSS}`));
}
