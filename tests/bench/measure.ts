import { join } from "node:path";
import { ROOT, tempDir } from "../support/files.ts";
import { exec } from "../support/checkout.ts";
import { launch } from "../support/run.ts";

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The wall time, CPU time and peak memory of a command, from its start to its exit. */
export async function measure(args) {
  const denoFlags = ["--preload", join(ROOT, "tests/bench/report_memory.ts")];
  const out = join(tempDir(), "out");
  // Linux gives a child its parent's peak memory to start from, so a small shell stands between.
  const shell = '"$@"; exit';
  const startMs = performance.now();
  const { code, stderr } = await launch([...args, "--out", out], { denoFlags, shell });
  const wallS = (performance.now() - startMs) / 1000;
  if (code !== 0) throw new Error(stderr);
  const peakMB = Number(stderr.match(/peak KiB (\d+)/)[1]) * 1024 / 1e6;
  const cpuS = Number(stderr.match(/CPU s ([\d.]+)/)[1]);
  return { wallS, cpuS, peakMB, out, text: `${wallS.toFixed(1)} s and ${peakMB.toFixed(0)} MB` };
}

/** The run of a command that takes the median time of three. */
export async function medianRun(args) {
  const runs = [await measure(args), await measure(args), await measure(args)];
  return runs.sort((a, b) => a.wallS - b.wallS)[1];
}

/** What a peer's script prints on its last line, from the run with the median `timeS` of `count`. */
export async function peerRun(python, script, args, moreEnv = {}, count = 3) {
  const env = { MPLBACKEND: "Agg", OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", ...moreEnv };
  const runs = [];
  for (let run = 0; run < count; run++) {
    const { code, stdout, stderr } = await exec(tempDir(), python, [join(ROOT, "tests/bench", script), ...args], env);
    if (code !== 0) throw new Error(`Cannot run ${script} with ${python}: ${stderr}`);
    runs.push(JSON.parse(stdout.trim().split("\n").at(-1)));
  }
  return runs.sort((a, b) => a.timeS - b.timeS)[count >> 1];
}
