import { boundsOfAll, boundsOfPoints, insideTest, type Shape } from "../../geometry/mod.ts";
import { BODY_BOTTOM_M } from "../../scene/mod.ts";
import type { WorldBodies } from "./bodies.ts";
import type { Model } from "./models.ts";
import { type Part, WIDEST_PIECE_M } from "./pieces.ts";
import { isStatic, movingPlugin } from "./plugins.ts";
import { childrenOf, isTrue, textOf } from "./xml.ts";

/** A part as something to land on. */
interface Support {
  readonly bottomM: number;
  readonly topM: number;
  covers(x: number, y: number): boolean;
}

const rootOf = (model: Model): Model => model.parent?.parent ? rootOf(model.parent) : model;

/** Whether something other than the floor keeps a model up. */
function isHeld(model: Model): boolean {
  const { element } = model;
  const isWeightless = childrenOf(element, "link").some((link) =>
    isTrue(link, "kinematic") || (Boolean(textOf(link, "gravity")) && !isTrue(link, "gravity"))
  );
  const isBolted = childrenOf(element, "joint").some((joint) => textOf(joint, "parent") === "world");
  const isJoined = childrenOf(model.parent?.element, "joint").some((joint) =>
    !model.parent?.parent && textOf(joint, "child")?.split("::")[0] === model.name
  );
  return isStatic(model) || isWeightless || isBolted || isJoined || movingPlugin(model) !== undefined;
}

function supportOf({ shape, hull }: Part): Support {
  const [minX, minY, maxX, maxY] = boundsOfPoints(hull ?? []);
  // A high table's outline is only its legs, while a building's hull is mostly air.
  const isPiece = hull && Math.max(maxX - minX, maxY - minY) <= WIDEST_PIECE_M;
  const top: Shape = isPiece ? { shape: "polygon", points: hull } : shape;
  return { bottomM: shape.z![0], topM: shape.z![1], covers: insideTest(top) };
}

/**
 * Drops each loose model that starts in the air onto whatever is under its middle, as Gazebo does in its first second.
 * A model stays up if it is static, kinematic, without gravity, joined to the world or moved by a plugin.
 *
 * @returns The models that fell, whose parts it has replaced.
 * @reference Importing Gazebo worlds
 */
export async function dropLooseModels(partsByModel: Map<Model, Part[]>, bodies: WorldBodies): Promise<Model[]> {
  const partsOf = (models: readonly Model[]): Part[] => models.flatMap((model) => partsByModel.get(model)!);
  const groups = [...Map.groupBy(partsByModel.keys(), rootOf).values()].map((models) => {
    const bottomM = partsOf(models).reduce((least, { shape }) => Math.min(least, shape.z![0]), Infinity);
    return { models, bottomM, isLoose: bottomM > BODY_BOTTOM_M && bottomM < Infinity && !models.some(isHeld) };
  });
  const loose = groups.filter(({ isLoose }) => isLoose).sort((a, b) => a.bottomM - b.bottomM);
  if (loose.length === 0) return [];
  const supports = groups.filter(({ isLoose }) => !isLoose).flatMap(({ models }) => partsOf(models).map(supportOf));
  const fallen: Model[] = [];
  for (const { models, bottomM } of loose) {
    const [minX, minY, maxX, maxY] = boundsOfAll(partsOf(models).map(({ shape }) => shape));
    const under = supports.filter((one) => one.bottomM < bottomM && one.covers((minX + maxX) / 2, (minY + maxY) / 2));
    const dropM = bottomM - under.reduce((most, { topM }) => Math.max(most, topM), 0);
    if (dropM > BODY_BOTTOM_M) {
      for (const model of models) partsByModel.set(model, await bodies.partsOf(model, dropM));
      fallen.push(models[0]);
    }
    supports.push(...partsOf(models).map(supportOf));
  }
  return fallen;
}
