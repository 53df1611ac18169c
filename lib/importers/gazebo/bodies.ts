import { type Bounds, type Chain, norm, type Point } from "../../geometry/mod.ts";
import { messageOf } from "../../input/mod.ts";
import { blocksBody, BODY_BOTTOM_M, type Range } from "../../scene/mod.ts";
import { roundM } from "../imported.ts";
import { type Extent, uprightBox, type Vector, vectorOf } from "../upright_box.ts";
import { isNamedWall } from "../wall_names.ts";
import { directionOf, Frames, type Placement } from "./frames.ts";
import type { Triangle } from "./mesh_file.ts";
import { meshOutline } from "./mesh_outline.ts";
import { type Model, type ModelTree, movedGround } from "./models.ts";
import { convexHull, singleRing } from "./outlines.ts";
import type { Part } from "./pieces.ts";
import type { Resources } from "./resources.ts";
import { attributeOf, childrenOf, numbersOf, type Source, textOf, type XmlElement } from "./xml.ts";

/** An upright plane, seen from above. Its size is only what Gazebo draws, for it has no end. */
export interface Plane {
  readonly where: string;
  readonly center: Point;
  readonly along: Point;
  readonly drawnM: number;
}

/** A collision's geometry, with where it is and how the saved state scales it. */
interface Collision extends Source {
  readonly shape: XmlElement;
  readonly place: Placement;
  readonly scale: Vector;
}

const PRIMITIVES = ["box", "capsule", "cone", "cylinder", "ellipsoid", "sphere"];
const LEVEL_COSINE = 0.999;
const UPRIGHT_COSINE = 0.05;

function vectorIn(element: XmlElement | undefined, tag: string, usual: Vector, source: Source): Vector {
  const numbers = textOf(element, tag) ? numbersOf(element, tag, 3, source) : usual;
  return vectorOf((axis) => numbers[axis]);
}

/** The sides of the box that holds a primitive. Gazebo scales each about its own middle, and keeps round ones round. */
function sidesOf(tag: string, collision: Collision): number[] {
  const { shape, scale } = collision;
  const scaled = (field: string): number[] => numbersOf(shape, field, 3, collision).map((m, axis) => m * scale[axis]);
  if (tag === "box") return scaled("size");
  if (tag === "ellipsoid") return scaled("radii").map((radiusM) => 2 * radiusM);
  const widening = Math.max(...tag === "sphere" ? scale : scale.slice(0, 2));
  const widthM = 2 * numbersOf(shape, "radius", 1, collision)[0] * widening;
  if (tag === "sphere") return [widthM, widthM, widthM];
  const lengthM = numbersOf(shape, "length", 1, collision)[0] * scale[2];
  return [widthM, widthM, tag === "capsule" ? lengthM + widthM : lengthM];
}

function primitive(tag: string, collision: Collision): Part["shape"] {
  const { place } = collision;
  const sizeM = sidesOf(tag, collision);
  const box = uprightBox(
    { min: vectorOf((axis) => -sizeM[axis] / 2), max: vectorOf((axis) => sizeM[axis] / 2) },
    place,
  );
  const isUpright = Math.abs(directionOf(place, [0, 0, 1])[2]) > LEVEL_COSINE;
  const isRound = tag === "sphere" || (tag !== "box" && isUpright && sizeM[0] === sizeM[1]);
  return isRound ? { shape: "circle", center: box.center, radiusM: sizeM[0] / 2, z: box.z } : box;
}

function extentOf(triangles: readonly Triangle[]): Extent {
  const corners = triangles.flat();
  return {
    min: vectorOf((axis) => corners.reduce((least, corner) => Math.min(least, corner[axis]), Infinity)),
    max: vectorOf((axis) => corners.reduce((most, corner) => Math.max(most, corner[axis]), -Infinity)),
  };
}

/** The line of a plane from one edge of the bounds to another. */
export function lineAcross({ center, along }: Plane, bounds: Bounds): Chain {
  const reachM = (sign: number): number =>
    Math.min(...[0, 1].map((axis) => {
      const step = sign * along[axis];
      return Math.abs((bounds[step > 0 ? axis + 2 : axis] - center[axis]) / step);
    }));
  const points = [-reachM(-1), reachM(1)].map((byM): Point => [
    roundM(center[0] + byM * along[0]),
    roundM(center[1] + byM * along[1]),
  ]);
  return { shape: "polyline", points };
}

/**
 * Reads the collision boxes, cylinders, spheres, capsules, cones, ellipsoids and meshes of a world's models. An upright
 * plane has no end in Gazebo, so it becomes a wall across the scene.
 *
 * @reference Importing Gazebo worlds
 */
export class WorldBodies {
  readonly planes: Plane[] = [];
  /** What may block a robot, but could not be read. */
  readonly leftOut: string[] = [];
  /** The meshes that have no face at the robot's height. */
  readonly clearMeshes = new Set<string>();
  /** The collisions that gave a shape, by their models. */
  readonly #kept = new Map<Model, number>();
  readonly #tree: ModelTree;
  readonly #frames = new Frames(this.leftOut);
  readonly #resources: Resources;
  readonly #meshes = new Map<string, Triangle[]>();

  constructor(tree: ModelTree, resources: Resources) {
    this.#tree = tree;
    this.#resources = resources;
  }

  get shapesKept(): number {
    return this.#kept.values().reduce((sum, count) => sum + count, this.planes.length);
  }

  /** A model's parts, after it has fallen by `dropM`. */
  async partsOf(model: Model, dropM = 0): Promise<Part[]> {
    let kept = 0;
    const parts: Part[] = [];
    const scale = vectorIn(model.saved, "scale", [1, 1, 1], model);
    // A model with no links must have a sound pose too.
    this.#frames.ofModel(model);
    for (const link of childrenOf(model.element, "link")) {
      if (this.#tree.isDeleted(model, attributeOf(link, "name"))) continue;
      const where = `${model.where}/${attributeOf(link, "name")}`;
      const linkInWorld = this.#frames.ofLink(link, model);
      for (const element of childrenOf(link, "collision")) {
        const [geometry = {}] = childrenOf(element, "geometry");
        const tag = Object.keys(geometry).find((key) => /^\w/.test(key)) ?? "empty";
        const inWorld = this.#frames.ofPart(element, model, linkInWorld);
        const place: Placement = (local) => {
          const [x, y, z] = inWorld(local);
          return [x, y, z - dropM];
        };
        const shapes = await this.#shapesOf(tag, {
          file: model.file,
          where,
          shape: childrenOf(geometry, tag)[0],
          place,
          scale,
        });
        if (shapes.length > 0) kept++;
        parts.push(...shapes.map((one) => ({ ...one, isWall: isNamedWall(where.split("/"), one.shape) })));
      }
    }
    this.#kept.set(model, kept);
    return parts;
  }

  async #shapesOf(tag: string, collision: Collision): Promise<Omit<Part, "isWall">[]> {
    if (PRIMITIVES.includes(tag)) return [{ shape: primitive(tag, collision) }];
    if (tag === "mesh") return await this.#meshShapes(collision);
    if (tag === "plane") this.#addPlane(collision);
    else if (tag !== "empty") {
      this.leftOut.push(`the ${tag} ${textOf(collision.shape, "uri") ?? `of ${collision.where}`}`);
    }
    return [];
  }

  #addPlane(collision: Collision): void {
    const { shape, place, where } = collision;
    const [x, y, up] = directionOf(place, vectorIn(shape, "normal", [0, 0, 1], collision));
    const cosine = Math.abs(up) / Math.hypot(x, y, up);
    const [centerX, centerY, heightM] = place([0, 0, 0]);
    if (cosine < UPRIGHT_COSINE) {
      const drawnM = textOf(shape, "size") ? Math.max(...numbersOf(shape, "size", 2, collision)) : 1;
      this.planes.push({ where, center: [centerX, centerY], along: [-y / norm(x, y), x / norm(x, y)], drawnM });
    } else if (cosine < LEVEL_COSINE) this.leftOut.push(`the sloping plane of ${where}`);
    else if (up > 0 && Math.abs(heightM) > BODY_BOTTOM_M) {
      this.leftOut.push(movedGround(where, roundM(heightM)));
    }
  }

  async #triangles({ shape, file }: Collision): Promise<Triangle[]> {
    const uri = textOf(shape, "uri") ?? "";
    const found = this.#resources.find(uri, file);
    if (!found || childrenOf(shape, "submesh").length > 0) {
      this.leftOut.push(`the ${found ? "submesh of" : "mesh"} ${uri}`);
      return [];
    }
    this.#resources.read.add(found);
    const { readTriangles } = await import("./mesh_file.ts");
    return this.#meshes.getOrInsertComputed(found, () => {
      try {
        return readTriangles(found);
      } catch (error) {
        this.leftOut.push(`the mesh ${uri}, which cannot be read: ${messageOf(error)}`);
        return [];
      }
    });
  }

  async #meshShapes(collision: Collision): Promise<Omit<Part, "isWall">[]> {
    const triangles = await this.#triangles(collision);
    if (triangles.length === 0) return [];
    const own = vectorIn(collision.shape, "scale", [1, 1, 1], collision);
    const place: Placement = (local) =>
      collision.place(vectorOf((axis) => local[axis] * own[axis] * collision.scale[axis]));
    const isMirrored = own[0] * own[1] * own[2] < 0;
    const placed = triangles.map((
      [a, b, c],
    ): Triangle => [place(a), place(isMirrored ? c : b), place(isMirrored ? b : c)]);
    const { min, max } = extentOf(placed);
    const z: Range = [roundM(min[2]), roundM(max[2])];
    if (!blocksBody({ z })) return [{ shape: { ...uprightBox(extentOf(triangles), place), z } }];
    const patches = meshOutline(placed);
    if (patches.length === 0) this.clearMeshes.add(collision.where);
    const hull = convexHull(patches.flatMap(({ outer }) => outer));
    return patches.map((patch) => ({ shape: { shape: "polygon", points: singleRing(patch), z }, patch, hull }));
  }
}
