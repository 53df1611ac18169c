import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { pickName } from "../../lib/input/mod.ts";
import { camera } from "./camera.ts";
import { agents, equal, explain, first, fresh, model, scale, search, workers } from "./commands.ts";
import { features } from "./features.ts";
import { gym } from "./gym.ts";
import { large, long, maps } from "./maps.ts";
import { recognition } from "./recognition.ts";
import { simulator } from "./simulator.ts";
import { state } from "./state.ts";

const PARTS = {
  simulator,
  maps,
  large,
  long,
  first,
  features,
  search,
  state,
  scale,
  workers,
  equal,
  model,
  explain,
  agents,
  fresh,
  gym,
  camera,
  recognition,
};

const { values, positionals } = parseArgs({
  args: Deno.args,
  options: { python: { type: "string" }, "irsim-x": { type: "string" }, jaxnav: { type: "string" } },
  allowPositionals: true,
});
const names = positionals.length > 0
  ? positionals.map((name) => pickName("benchmark", name, Object.keys(PARTS)))
  : Object.keys(PARTS);
console.log(`${cpus().length} × ${cpus()[0].model}, Deno ${Deno.version.deno}`);
const peers = {
  python: values.python ?? Deno.env.get("IRSIM_PYTHON"),
  irsimX: values["irsim-x"],
  jaxnav: values.jaxnav,
};
for (const name of names) await PARTS[name](peers);
