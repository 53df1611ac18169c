import { join } from "node:path";
import { hasPackages, python } from "../support/python.ts";
import { ROOT } from "../support/files.ts";
import { peerRun } from "./measure.ts";

const ENVIRONMENTS = "64";
const SECONDS = "3";

const perS = (stepS) => Math.round(1 / stepS).toLocaleString("en-US");
const rateText = ({ timeS, cpuS }) => `${perS(timeS)} steps/s, ${perS(cpuS)} a CPU second`;

export async function gym({ jaxnav }) {
  if (!hasPackages("gymnasium")) return console.log("No gym: the active Python must import gymnasium");
  const env = { PYTHONPATH: join(ROOT, "lib/python"), PYTHONDONTWRITEBYTECODE: "1", NAVEVAL_DENO: Deno.execPath() };
  const measure = (distance) => peerRun(python, "gym_steps.py", [ENVIRONMENTS, SECONDS, distance], env);
  const ours = await measure("straight");
  console.log(`${ENVIRONMENTS} environments on homes, with ${ours.beams} beams: ${rateText(ours)}`);
  console.log(`The same, rewarded by walkable distance: ${rateText(await measure("walkable"))}`);
  if (!jaxnav) return console.log("No ratios: name a Python that imports jaxmarl with --jaxnav");
  for (const [name, ...flags] of [["JaxNav"], ["JaxNav with no resets", "bare"]]) {
    const peer = await peerRun(jaxnav, "jaxnav_steps.py", [ENVIRONMENTS, SECONDS, `${ours.beams}`, ...flags]);
    const [byClock, byCpu] = ["timeS", "cpuS"].map((key) => (peer[key] / ours[key]).toFixed(1));
    console.log(`${name}: ${rateText(peer)}; naveval is ${byClock} × as fast, and ${byCpu} × by CPU time`);
  }
}
