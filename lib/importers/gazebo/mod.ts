import type { Bounds, Shape } from "../../geometry/mod.ts";
import { badInput, quote } from "../../input/mod.ts";
import { type Obstacle, parseScene, slug, uniqueNames } from "../../scene/mod.ts";
import { boundsAround, idFromPath, type Imported, type ImportOptions, incompleteError } from "../imported.ts";
import { summarizeNames } from "../summarize_names.ts";
import { barnTask } from "./barn.ts";
import { lineAcross, WorldBodies } from "./bodies.ts";
import { dropLooseModels } from "./falling.ts";
import { type Model, ModelTree } from "./models.ts";
import { obstaclesOfModel, type Part } from "./pieces.ts";
import { movingPlugin } from "./plugins.ts";
import { Resources } from "./resources.ts";
import { childrenOf, textOf, type XmlElement } from "./xml.ts";

/** Imports a Gazebo SDF world, or a lone model, as a scene. */

const MARGIN_M = 1;
const WHERE_TO_PUT =
  "Models and meshes are never fetched: name them as model:// and put them beside the world or on GZ_SIM_RESOURCE_PATH";

/** The obstacles of the models, and bounds that hold them. */
function layOut(partsByModel: Map<Model, Part[]>, bodies: WorldBodies): { obstacles: Obstacle[]; bounds: Bounds } {
  const partsByOwner = new Map<Model, Part[]>();
  for (const [model, parts] of partsByModel) {
    let owner = model;
    while (owner.isMerged && owner.parent?.parent) owner = owner.parent;
    partsByOwner.getOrInsert(owner, []).push(...parts);
  }
  const unique = uniqueNames();
  // What moves in Gazebo is not there to be driven to.
  const solids = [...partsByOwner].flatMap(([model, parts]) =>
    obstaclesOfModel(model, parts, unique, movingPlugin(model) === undefined)
  );
  const drawn = bodies.planes.map(({ center: [x, y], along, drawnM }): Shape => ({
    shape: "box",
    center: [x, y],
    size: [drawnM, 0],
    yawRad: Math.atan2(along[1], along[0]),
  }));
  const bounds = boundsAround([...solids, ...drawn], MARGIN_M);
  const planes = bodies.planes.map((plane): Obstacle => ({
    id: unique(slug(plane.where, "plane")),
    kind: "wall",
    ...lineAcross(plane, bounds),
  }));
  return { obstacles: [...solids, ...planes], bounds };
}

function motionWarnings(partsByModel: Map<Model, Part[]>): string[] {
  return [...partsByModel].flatMap(([model, parts]) => {
    const plugin = parts.length > 0 ? movingPlugin(model) : undefined;
    if (plugin === undefined) return [];
    return `The plugin ${quote(plugin)} moves ${quote(model.where)} in Gazebo; here it stands still, and is no target`;
  });
}

/**
 * Reads an SDF world as a scene with open bounds. Actors are left out, and a model that a plugin moves blocks where it
 * starts and is no target. Without `--allow-missing`, a world is refused if it has an include, mesh or frame that
 * cannot be found or read, a submesh, a sloping plane, another shape, a population, or a ground plane away from z = 0.
 *
 * @reference Importing Gazebo worlds
 */
export async function importGazebo(data: unknown, path: string, options: ImportOptions = {}): Promise<Imported> {
  const [sdf] = childrenOf(data as XmlElement, "sdf");
  const world = childrenOf(sdf, "world")[0] ?? sdf;
  const resources = new Resources(path);
  const tree = new ModelTree(world, path, resources);
  const bodies = new WorldBodies(tree, resources);
  const partsByModel = new Map<Model, Part[]>();
  for (const model of tree.models) partsByModel.set(model, await bodies.partsOf(model));
  const gravity = textOf(world, "gravity") ?? textOf(childrenOf(world, "physics")[0], "gravity");
  const isWeightless = Number(gravity?.split(/\s+/)[2]) === 0;
  const fallen = isWeightless ? [] : await dropLooseModels(partsByModel, bodies);
  const { obstacles, bounds } = layOut(partsByModel, bodies);
  const missing = [...new Set([...tree.leftOut, ...bodies.leftOut])];
  const advice = resources.hasMissed && missing.length > 0 ? [WHERE_TO_PUT] : [];
  if (obstacles.length === 0) {
    const others = missing.length > 0 ? `: it has only ${summarizeNames(missing)}` : "";
    const problem = `Cannot import ${quote(path)} as it must hold a box, a cylinder, a sphere or a mesh${others}`;
    throw badInput(new RangeError([problem, ...advice].join(". ")));
  }
  if (missing.length > 0 && !options.allowMissing) {
    throw incompleteError(
      path,
      `all that may block a robot must be read: it would lose ${summarizeNames(missing)}`,
      advice[0],
    );
  }
  const barn = barnTask(path, obstacles);
  const scene = parseScene({
    format: "naveval-scene/1",
    id: idFromPath(path),
    bounds,
    openBounds: true,
    obstacles,
    ...barn?.fields,
  }, path);
  return {
    scene,
    format: barn ? "BARN world" : "Gazebo world",
    alsoRead: [...resources.read, ...barn?.pathFile ? [barn.pathFile] : []],
    notes: [
      `Kept ${bodies.shapesKept} collision shapes`,
      ...fallen.length > 0
        ? [`Dropped loose models from the air: ${summarizeNames(fallen.map(({ where }) => where))}`]
        : [],
      ...advice,
      ...barn && !barn.pathFile ? ["Its path file is not beside it, so it gets no barnScore"] : [],
    ],
    warnings: [
      ...missing.map((what) => `Left out ${what}`),
      ...tree.actors.map((name) => `Left out the actor ${name}`),
      ...[...bodies.clearMeshes].map((where) =>
        `Left out the mesh of ${where}, which has no face at the robot's height`
      ),
      ...motionWarnings(partsByModel),
    ],
  };
}
