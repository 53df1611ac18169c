import { type CaseArea, LEAST_ROUTE_M, withSearchCases } from "../../generators/mod.ts";
import { quote, refuse } from "../../input/mod.ts";
import { count, decimal, terminalText } from "../../report/mod.ts";
import type { Case, Scene } from "../../scene/mod.ts";
import { taskOf } from "../../task/mod.ts";
import { warn } from "../progress.ts";

/** The flags of `scene cases` for random cases, with the area that they come to. */
export interface RandomOptions {
  readonly wanted: number;
  readonly seed: number;
  readonly area: CaseArea | undefined;
}

export const AREA_ADVICE = "choose another area with --area X0,Y0,X1,Y1";
const WHY_LEFT_OUT = { by_need: "no need is known for", hinted: "the scene offers no clue for" };

/** Adds the cases, and warns once of each thing that falls short. */
export function withRandomSearches(given: Scene, file: string, { wanted, seed, area }: RandomOptions): Scene {
  const action = `add search cases to ${quote(file)}`;
  if (!given.items?.length) {
    refuse(action, 'it has no "items": list some, such as {"id": "mug_1", "label": "mug", "on": OBSTACLE_ID}');
  }
  const { scene, starts, leftOut, labelsOnMap } = withSearchCases(given, wanted, seed, area);
  if (labelsOnMap.length > 0) {
    warn(`No case asks for ${labelsOnMap.map(quote).join(", ")}, as an obstacle has the same label`);
  }
  const rule = `a route of over ${LEAST_ROUTE_M} m to the nearest fitting item`;
  const advice = area ? `: ${AREA_ADVICE}` : "";
  if (starts === 0) refuse(action, `no start has ${rule}${advice}`);
  if (starts < wanted) warn(`Found only ${starts} of ${wanted} starts with ${rule}`);
  for (const kind of ["by_need", "hinted"] as const) {
    const labels = [...leftOut.get(kind) ?? []].map(quote);
    if (labels.length > 0) {
      warn(`Left out the ${kind} cases where ${WHY_LEFT_OUT[kind]} the item: ${labels.join(", ")}`);
    }
  }
  return scene;
}

export function describeRequests(scene: Scene, cases: readonly Case[]): void {
  const rows = cases.map((testCase) => {
    const task = taskOf(scene, testCase);
    const [x, y] = testCase.start;
    return [testCase.id, `${decimal(task.shortestM(x, y), 1)} m`, testCase.tags.join(", "), task.request];
  });
  const header = ["case", "route", "tags", "request"];
  const hasNeeds = cases.some(({ tags }) => tags.includes("by_need"));
  const notes = hasNeeds ? ["The by_need sentences, and what meets them, are model-labelled."] : [];
  console.log(terminalText([{ title: `Added ${count(cases.length, "case")}`, header, rows, notes }]));
}
