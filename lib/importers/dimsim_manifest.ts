import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { insideTest } from "../geometry/mod.ts";
import { listOf, quote, refuse, validate } from "../input/mod.ts";
import { blocksBody, parseScene, SCENE_LIMITS, uniqueNames } from "../scene/mod.ts";
import { boundsAround, idFromPath, type Imported, type ImportOptions, roundM } from "./imported.ts";
import { shortLabel } from "./labels.ts";
import { summarizeNames } from "./summarize_names.ts";
import { type Extent, rotate, type UprightBox, uprightBox, vectorOf, vectorSchema } from "./upright_box.ts";

const THREE_TURN_ORDER = [2, 1, 0];
/** DimSim's floors lie up to 0.1 m above zero, and furniture is placed on them by hand. */
const MAX_STANDING_BOTTOM_M = 0.15;
/** Without a model, a centre above that of a wardrobe is taken to hang on a wall. */
const MAX_STANDING_CENTER_M = 1.2;

const itemSchema = z.object({
  id: z.union([z.string().trim().min(1), z.number().transform(String)], "must be text or a number"),
  title: z.string().default(""),
  transform: z.object({
    position: vectorSchema,
    rotation: vectorSchema.default([0, 0, 0]),
    scale: vectorSchema.default([1, 1, 1]),
  }),
  _shapePivotCenter: vectorSchema.nullish(),
  currentStateId: z.string().nullish(),
  states: listOf(z.object({ id: z.string().optional(), file: z.string().nullish() }), 1000).default([]),
});
const halfExtentSchema = z.object({ "--half-extent": z.number().positive().max(100).default(0.5) });

type Item = z.infer<typeof itemSchema>;
type Model = Extent | "missing" | "pointer";

/** The position is where the pivot lands. A model that is centred nearer its origin has had the pivot taken off. */
function measuredBox(
  { transform: { position, rotation, scale }, _shapePivotCenter }: Item,
  extent: Extent,
): UprightBox {
  const middle = vectorOf((axis) => (extent.min[axis] + extent.max[axis]) / 2);
  const given = _shapePivotCenter ?? [0, 0, 0];
  const isCentered = Math.hypot(...middle) < Math.hypot(...vectorOf((axis) => middle[axis] - given[axis])) / 2;
  const pivot = isCentered ? [0, 0, 0] : given;
  return uprightBox(extent, (local) => {
    const [x, y, z] = rotate(vectorOf((axis) => (local[axis] - pivot[axis]) * scale[axis]), rotation, THREE_TURN_ORDER);
    return [position[2] + z, position[0] + x, position[1] + y];
  });
}

/** Most models are built upward from zero, which makes the pivot's height half of theirs. */
function guessedBox({ transform: { position: [x, y, z], scale }, _shapePivotCenter }: Item, halfM: number): UprightBox {
  const pivotM = (_shapePivotCenter?.[1] ?? 0) * scale[1];
  const halfHeightM = pivotM > 0 ? pivotM : Math.max(y, halfM);
  return {
    shape: "box",
    center: [roundM(z), roundM(x)],
    size: [2 * halfM, 2 * halfM],
    z: [roundM(y - halfHeightM), roundM(y + halfHeightM)],
  };
}

/** A guessed bottom is less sure the taller the object is. */
function seemsOnFloor({ z: [bottomM, topM] }: UprightBox): boolean {
  const centerM = (bottomM + topM) / 2;
  return centerM <= MAX_STANDING_CENTER_M && bottomM <= Math.max(MAX_STANDING_BOTTOM_M, centerM / 3);
}

async function readModels(items: readonly Item[], path: string): Promise<Model[]> {
  const { gltfBounds } = await import("./gltf_bounds.ts");
  const models = new Map<string, Model>();
  return items.map(({ states, currentStateId }) => {
    const file = (states.find(({ id }) => id === currentStateId) ?? states.at(0))?.file;
    if (!file) return "missing";
    return models.getOrInsertComputed(
      resolve(dirname(path), file.replaceAll("\\", "/")),
      (modelPath) => existsSync(modelPath) ? gltfBounds(modelPath) ?? "pointer" : "missing",
    );
  });
}

/**
 * Reads DimSim's object manifest. ROS (x, y, z) is Three.js (z, x, y). Each object is measured from the glTF or GLB
 * file of its current state, and placed by its `_shapePivotCenter`. One whose bottom is above
 * {@link MAX_STANDING_BOTTOM_M} m is left out, unless it hangs over free floor and low enough to be hit.
 *
 * A model that is missing, or is a Git LFS pointer, becomes a square of `--half-extent`. That is left out if its centre
 * is above {@link MAX_STANDING_CENTER_M} m, which loses tall things such as trees.
 *
 * @reference Importing dimos and DimSim files
 */
export async function importDimsimManifest(
  data: unknown,
  path: string,
  options: ImportOptions = {},
): Promise<Imported> {
  const action = `import ${quote(path)}`;
  const items = validate(listOf(itemSchema, SCENE_LIMITS.obstacles, 1), data, action);
  const halfM = validate(halfExtentSchema, { "--half-extent": options.halfExtentM }, action)["--half-extent"];
  const models = await readModels(items, path);
  const unique = uniqueNames();
  const all = items.map((item, i) => {
    const model = models[i];
    const isGuess = typeof model === "string";
    const box = isGuess ? guessedBox(item, halfM) : measuredBox(item, model);
    const stands = isGuess ? seemsOnFloor(box) : box.z[0] <= MAX_STANDING_BOTTOM_M;
    return { id: unique(item.id), label: shortLabel(item.title), box, model, isGuess, stands };
  });
  const standing = all.filter(({ stands }) => stands);
  const guessed = all.filter(({ isGuess }) => isGuess);
  if (standing.length === 0) refuse(action, "none of its objects stands on the floor");
  const footprints = standing.map(({ box }) => insideTest(box));
  // What hangs low over free floor is in the robot's way too.
  const kept = all.filter(({ stands, isGuess, box }) =>
    stands || (!isGuess && blocksBody(box) && !footprints.some((covers) => covers(...box.center)))
  );
  const scene = parseScene({
    format: "naveval-scene/1",
    id: idFromPath(path),
    bounds: boundsAround(kept.map(({ box }) => box), 1),
    obstacles: kept.map(({ id, label, box }) => ({ id, label, ...box })),
  }, path);
  const pointers = guessed.filter(({ model }) => model === "pointer").length;
  const warnings: string[] = [];
  if (guessed.length > 0) {
    const missing = guessed.length - pointers;
    warnings.push(
      `${guessed.length} of ${all.length} objects have no model (${missing} missing, ${pointers} Git ` +
        `LFS pointers${pointers > 0 ? ": run git lfs pull" : ""}), so their heights are guessed and those kept are ` +
        `${2 * halfM} m squares (--half-extent ${halfM}): ${summarizeNames(guessed.map(({ label }) => label))}`,
    );
  }
  return {
    scene,
    format: "DimSim manifest",
    notes: [
      `Kept ${kept.length} objects in the robot's way, ${kept.filter(({ isGuess }) => !isGuess).length} of them ` +
      `measured from models, and dropped ${all.length - kept.length} on walls or furniture`,
      "A manifest holds no walls, so the floor ends 1 m beyond the outermost objects",
    ],
    warnings,
  };
}
