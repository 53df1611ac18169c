import type { Bounds, Shape } from "../../geometry/mod.ts";
import { badInput, quote } from "../../input/mod.ts";
import { type Obstacle, parseScene, slug, uniqueNames } from "../../scene/mod.ts";
import { boundsAround, idFromPath, type Imported } from "../imported.ts";
import { summarizeNames } from "../summarize_names.ts";
import { barnTask } from "./barn.ts";
import { lineAcross, WorldBodies } from "./bodies.ts";
import { type Model, ModelTree } from "./models.ts";
import { obstaclesOfModel, type Part } from "./pieces.ts";
import { Resources } from "./resources.ts";
import { childrenOf, type XmlElement } from "./xml.ts";

/** Imports a Gazebo SDF world, or a lone model, as a scene. */

const MARGIN_M = 1;
const WHERE_TO_PUT = "Models and meshes are never fetched: put them beside the world, or on GZ_SIM_RESOURCE_PATH";

/** The obstacles of the models, and bounds that hold them. */
async function layOut(
  models: readonly Model[],
  bodies: WorldBodies,
): Promise<{ obstacles: Obstacle[]; bounds: Bounds }> {
  const partsByOwner = new Map<Model, Part[]>();
  for (const model of models) {
    let owner = model;
    while (owner.isMerged && owner.parent?.parent) owner = owner.parent;
    partsByOwner.getOrInsert(owner, []).push(...await bodies.partsOf(model));
  }
  const unique = uniqueNames();
  const solids = [...partsByOwner].flatMap(([model, parts]) => obstaclesOfModel(model, parts, unique));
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

export async function importGazebo(data: unknown, path: string): Promise<Imported> {
  const [sdf] = childrenOf(data as XmlElement, "sdf");
  const resources = new Resources(path);
  const tree = new ModelTree(childrenOf(sdf, "world")[0] ?? sdf, path, resources);
  const bodies = new WorldBodies(resources);
  const { obstacles, bounds } = await layOut(tree.models, bodies);
  const missing = [...new Set([...tree.leftOut, ...bodies.leftOut])];
  const advice = resources.hasMissed ? [WHERE_TO_PUT] : [];
  if (obstacles.length === 0) {
    const others = missing.length > 0 ? `: it has only ${summarizeNames(missing)}` : "";
    const problem = `Cannot import ${quote(path)} as it must hold a box, a cylinder, a sphere or a mesh${others}`;
    throw badInput(new RangeError([problem, ...advice].join(". ")));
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
      ...advice,
      ...barn && !barn.pathFile ? ["Its path file is not beside it, so it gets no barnScore"] : [],
    ],
    warnings: missing.map((what) => `Left out ${what}`),
  };
}
