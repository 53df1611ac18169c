import { type Placement, placementOf, type Quaternion, type Transform, type Vector3 } from "./poses.ts";

/** Where both are linked, the scene is the map, and the world is only what holds it. */
const MAP_NAMES = [/(^|\/)map$/i, /(^|\/)world$/i];

export const IDENTITY: Placement = placementOf({ x: 0, y: 0, yawRad: 0 });

/** Whether a frame has one of the usual names for the map's, perhaps in a robot's namespace. */
function isMapFrame(frame: string): boolean {
  return MAP_NAMES.some((name) => name.test(frame));
}

/** Whether a frame is the one that the user named as the scene's, or else the map's. */
export function isSceneFrame(frame: string, named?: string): boolean {
  return named === undefined ? isMapFrame(frame) : frame.replace(/^\//, "") === named.replace(/^\//, "");
}

function multiply(a: Quaternion, b: Quaternion): Quaternion {
  return {
    x: a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
    y: a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
    z: a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
    w: a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
  };
}

function conjugate({ x, y, z, w }: Quaternion): Quaternion {
  return { x: -x, y: -y, z: -z, w };
}

/** Turns a point by a unit quaternion. */
export function turned(point: Vector3, by: Quaternion): Vector3 {
  return multiply(multiply(by, { ...point, w: 0 }), conjugate(by));
}

/** Carries a placement out of a frame, given where that frame is. */
export function compose(frame: Placement, inner: Placement): Placement {
  const { x, y, z } = turned(inner.position, frame.orientation);
  return {
    position: { x: frame.position.x + x, y: frame.position.y + y, z: frame.position.z + z },
    orientation: multiply(frame.orientation, inner.orientation),
  };
}

/** Where a frame must be for a placement in it to come out as `wanted`. */
export function frameThatPuts({ position, orientation }: Placement, wanted: Placement): Placement {
  const back = conjugate(orientation);
  const { x, y, z } = turned(position, back);
  return compose(wanted, { position: { x: -x, y: -y, z: -z }, orientation: back });
}

/** The latest transform of each frame. */
export class FrameTree {
  readonly #byChild = new Map<string, Transform>();
  /** Tests for the scene's frame, the best first. */
  readonly #sceneFrameTests: readonly ((frame: string) => boolean)[];

  /** The scene's frame is the map's, unless it is named. */
  constructor(sceneFrame?: string) {
    this.#sceneFrameTests = sceneFrame === undefined
      ? MAP_NAMES.map((name) => (frame) => name.test(frame))
      : [(frame) => isSceneFrame(frame, sceneFrame)];
  }

  add(transform: Transform): void {
    this.#byChild.set(transform.child, transform);
  }

  /** Where a frame is in the scene's; undefined if no transforms join them. */
  locate(frame: string): Placement | undefined {
    const ancestors = this.#inAncestors(frame);
    for (const test of this.#sceneFrameTests) {
      const above = ancestors.keys().find(test);
      if (above !== undefined) return ancestors.get(above);
      const beside = [...this.#byChild.keys()].filter(test).flatMap((sceneFrame) => {
        const shared = this.#inAncestors(sceneFrame).entries().find(([ancestor]) => ancestors.has(ancestor));
        return shared ? [compose(frameThatPuts(shared[1], IDENTITY), ancestors.get(shared[0])!)] : [];
      });
      // Of several robots' maps, none is more the scene's than another.
      if (beside.length === 1) return beside[0];
    }
    return undefined;
  }

  /** Where a frame is in itself and in each frame above it, the nearest first. */
  #inAncestors(frame: string): Map<string, Placement> {
    const placements = new Map([[frame, IDENTITY]]);
    for (let up = this.#byChild.get(frame); up && !placements.has(up.frame); up = this.#byChild.get(up.frame)) {
      placements.set(up.frame, compose(up, placements.get(up.child)!));
    }
    return placements;
  }
}
