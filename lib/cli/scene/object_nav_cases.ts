import { LEAST_ROUTE_M } from "../../generators/mod.ts";
import { quote, refuse } from "../../input/mod.ts";
import type { Scene } from "../../scene/mod.ts";
import { warn } from "../progress.ts";
import { AREA_ADVICE, type RandomOptions } from "./search_cases.ts";

const WHY_LEFT_OUT = {
  by_need: "no need is known for the kind",
  described: "no colour, room or neighbour tells a piece from the others of its kind",
};

/** Adds the cases, and warns once of each thing that falls short. */
export async function withRandomObjectNav(given: Scene, file: string, options: RandomOptions): Promise<Scene> {
  const { askableKinds, withObjectNavCases } = await import("../../generators/object_nav/mod.ts");
  const { wanted, seed, area } = options;
  const action = `add object_nav cases to ${quote(file)}`;
  if (askableKinds(given).length === 0) {
    refuse(action, 'it has no labelled furniture: give some obstacles a "label", such as "sofa"');
  }
  const scene = withObjectNavCases(given, wanted, seed, { area });
  const added = scene.cases.slice(given.cases.length);
  const countOf = (tag: string): number => added.filter(({ tags }) => tags.includes(tag)).length;
  const starts = countOf("named");
  const rule = `a route of over ${LEAST_ROUTE_M} m to the nearest fitting piece`;
  if (starts === 0) refuse(action, `no start has ${rule}${area ? `: ${AREA_ADVICE}` : ""}`);
  if (starts < wanted) warn(`Found only ${starts} of ${wanted} starts with ${rule}`);
  for (const [tag, reason] of Object.entries(WHY_LEFT_OUT)) {
    const missing = starts - countOf(tag);
    if (missing > 0) warn(`Left out the ${tag} case at ${missing} of ${starts} starts, as ${reason}`);
  }
  return scene;
}
