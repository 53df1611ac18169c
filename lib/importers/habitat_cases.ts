import { z } from "zod";
import { RAD_PER_DEG, round, wrapRad } from "../geometry/mod.ts";
import { listOf, quote, refuse, validate } from "../input/mod.ts";
import { type Case, SCENE_LIMITS, slug, uniqueNames } from "../scene/mod.ts";
import { roundM } from "./imported.ts";

/** dimos writes ids as text or as numbers. */
export const idSchema: z.ZodType<string> = z.union(
  [z.string().trim().min(1), z.number().transform(String)],
  "must be text or a number",
);

const fileSchema = z.object({
  scene_id: idSchema.optional(),
  cases: listOf(
    z.object({
      label: z.string(),
      object_id: idSchema,
      spawn_xyz: z.tuple([z.number(), z.number(), z.number()]),
      spawn_yaw_deg: z.number().default(0),
      difficulty: z.string().trim().nullish(),
    }),
    SCENE_LIMITS.cases,
  ),
});

/** The boxes that a case file is joined to. */
interface Home {
  /** The `scene_id` of the boxes, if they have one. */
  readonly sceneId?: string;
  readonly objectIds: ReadonlySet<string>;
  /** The ids that several boxes have. */
  readonly repeatedIds: ReadonlySet<string>;
}

export interface HabitatCases {
  readonly sceneId?: string;
  readonly cases: Pick<Case, "id" | "start" | "goal" | "tags">[];
  readonly notes: string[];
  readonly warnings: string[];
}

/**
 * Reads a habitat_nav case file, which must have the boxes' `scene_id`, or the `cases` of a file that holds both. Cases
 * are named `SCENE_LABEL` as in dimos, and their `difficulty` becomes a tag. Navmesh distances, the `tour` and cases
 * whose `object_id` has no box are dropped, and an id that several boxes have is refused. The arrival band is dimos's 1
 * m, but an arrival through a wall does not count.
 *
 * @reference Importing dimos and DimSim files
 */
export function readHabitatCases(data: unknown, path: string, home: Home): HabitatCases {
  const action = `import the cases of ${quote(path)}`;
  const file = validate(fileSchema, data, action);
  const sceneId = file.scene_id ?? home.sceneId;
  const unique = uniqueNames();
  if (home.sceneId !== undefined && sceneId?.toLowerCase() !== home.sceneId.toLowerCase()) {
    const rule = `"scene_id" must be that of the boxes, ${quote(home.sceneId)}`;
    refuse(action, `${rule}: got ${quote(sceneId)}`);
  }
  const ambiguous = file.cases.find(({ object_id }) => home.repeatedIds.has(object_id));
  if (ambiguous) {
    refuse(action, `"object_id" must name one box: several have the id ${quote(ambiguous.object_id)}`);
  }
  const prefix = sceneId === undefined ? "" : `${slug(sceneId, "scene")}_`;
  // Ids are given before any case is left out, so that the rest keep those that dimos gives them.
  const all = file.cases.map(({ label, object_id, spawn_xyz: [x, y], spawn_yaw_deg, difficulty }) => ({
    id: unique(`${prefix}${slug(label, "object")}`.slice(0, 74)),
    start: [roundM(x), roundM(y), round(wrapRad(spawn_yaw_deg * RAD_PER_DEG), 6)] as const,
    goal: { object: object_id },
    tags: difficulty ? [difficulty] : [],
  }));
  const { kept = [], lost = [] } = Object.groupBy(all, ({ goal }) => home.objectIds.has(goal.object) ? "kept" : "lost");
  return {
    sceneId,
    cases: kept,
    notes: [`Read ${all.length} cases, without their navmesh distances and the tour`],
    warnings: lost.map(({ id, goal }) => `Left out case ${quote(id)}: no box has the id ${quote(goal.object)}`),
  };
}
