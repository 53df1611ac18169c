import { join } from "node:path";
import { tempDir } from "../support/files.ts";
import { run } from "../support/run.ts";
import { lanes } from "../support/shards.ts";

export const named = (name, options) =>
  run({ agents: ["greedy_bearing"], scenes: [lanes(2)], out: join(tempDir(), name), ...options });
