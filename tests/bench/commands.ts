import { tempDir } from "../support/files.ts";
import { cli } from "../support/run.ts";

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function wallS(args) {
  const startMs = performance.now(), { code, stderr } = await cli([...args, "--out", tempDir()]);
  if (code !== 0) throw new Error(stderr);
  return (performance.now() - startMs) / 1000;
}

export async function firstCommand() {
  const times = [];
  for (let run = 0; run < 3; run++) times.push(await wallS(["eval"]));
  console.log(`The first command: ${median(times).toFixed(1)} s`);
}
