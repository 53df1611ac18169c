import { existsSync } from "node:fs";
import { join } from "node:path";
import { DATA, ROOT, tempDir } from "../support/files.ts";
import { cli } from "../support/run.ts";

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The wall time and peak memory of a command. */
export async function measure(args) {
  const denoFlags = ["--preload", join(ROOT, "tests/bench/report_memory.ts")], cwd = tempDir();
  const startMs = performance.now(), { code, stdout, stderr } = await cli(args, { cwd, denoFlags });
  const wallS = (performance.now() - startMs) / 1000;
  if (code !== 0) throw new Error(stderr);
  return { wallS, peakMB: Number(stderr.match(/peak KiB (\d+)/)[1]) * 1024 / 1e6, stdout, cwd };
}

export async function firstCommand() {
  const times = [];
  for (let run = 0; run < 3; run++) times.push((await measure(["eval"])).wallS);
  console.log(`The first command: ${median(times).toFixed(1)} s`);
}

export async function warehouse() {
  const map = join(DATA, "rosmap/nav2/warehouse.yaml"), scene = join(tempDir(), "warehouse.json");
  if (!existsSync(map)) return console.log("The warehouse: skipped, as its map is absent");
  const steps = [
    await measure(["scene", "cases", map, "--count", "1", "--out", scene]),
    await measure(["eval", "--scene", scene]),
  ];
  const [made, ran] = steps.map(({ wallS, peakMB }) => `${wallS.toFixed(1)} s and ${peakMB.toFixed(0)} MB`);
  console.log(`The warehouse: ${made} to import it and add a case; ${ran} to run the baselines and twins`);
}
