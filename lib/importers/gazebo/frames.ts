import { RAD_PER_DEG } from "../../geometry/mod.ts";
import { quote, refuse } from "../../input/mod.ts";
import { turned } from "../../ros_messages/mod.ts";
import { rotate, type Vector, vectorOf } from "../upright_box.ts";
import { type Model, savedPart } from "./models.ts";
import { attributeOf, childrenOf, isSet, numbersOf, type Source, textOf, type XmlElement } from "./xml.ts";

/** Carries a point of an element's own frame into the world. */
export type Placement = (local: Vector) => Vector;

const WORLD: Placement = (point) => point;
const MAX_FRAME_CHAIN = 200;
const ROLL_PITCH_YAW = [0, 1, 2];

/** Where a placement carries a direction. */
export function directionOf(place: Placement, local: Vector): Vector {
  const [origin, tip] = [place([0, 0, 0]), place(local)];
  return vectorOf((axis) => tip[axis] - origin[axis]);
}

function inverse(place: Placement): Placement {
  const origin = place([0, 0, 0]);
  const axes = [0, 1, 2].map((axis) => directionOf(place, vectorOf((other) => Number(other === axis))));
  return (point) => vectorOf((axis) => axes[axis].reduce((sum, part, i) => sum + part * (point[i] - origin[i]), 0));
}

/** As in Gazebo, the quaternion may have any length. */
function turnedBy(quaternion: readonly number[], local: Vector): Vector {
  const length = Math.hypot(...quaternion);
  if (length === 0) return local;
  const [x, y, z, w] = quaternion.map((part) => part / length);
  const point = turned({ x: local[0], y: local[1], z: local[2] }, { x, y, z, w });
  return [point.x, point.y, point.z];
}

function posed(element: XmlElement | undefined, frame: Placement, source: Source): Placement {
  if (!textOf(element, "pose")) return frame;
  const [pose] = childrenOf(element, "pose");
  const isQuaternion = attributeOf(pose, "rotation_format") === "quat_xyzw";
  const [x, y, z, ...turn] = numbersOf(element, "pose", isQuaternion ? 7 : 6, source);
  const unitRad = isSet(pose, "degrees") ? RAD_PER_DEG : 1;
  const anglesRad = vectorOf((axis) => turn[axis] * unitRad);
  return (local) => {
    const point = isQuaternion ? turnedBy(turn, local) : rotate(local, anglesRad, ROLL_PITCH_YAW);
    return frame([point[0] + x, point[1] + y, point[2] + z]);
  };
}

/**
 * Resolves poses by SDFormat's frame semantics, through models, links, named frames and `placement_frame`. A pose in
 * the last `<state>` is in the world frame, and overrides the rest. That state's scales, `<insertions>` and
 * `<deletions>` apply too.
 *
 * @reference Importing Gazebo worlds
 */
export class Frames {
  readonly leftOut: string[];
  readonly #origins = new Map<Model, Placement>();
  /** A model that stands in for the world, to find a frame within it. */
  readonly #root: Model | undefined;
  #depth: number;

  constructor(leftOut: string[], root?: Model, depth = 0) {
    this.leftOut = leftOut;
    this.#root = root;
    this.#depth = depth;
  }

  /** The frame of a link, a joint, a frame or a collision. `parent` is what its pose is in by default. */
  ofPart(element: XmlElement, model: Model, parent = this.ofModel(model), saved?: XmlElement): Placement {
    if (textOf(saved, "pose") && !this.#root) return posed(saved, WORLD, model);
    return posed(element, this.#relativeTo(element, model) ?? parent, model);
  }

  ofLink(link: XmlElement, model: Model): Placement {
    return this.ofPart(link, model, this.ofModel(model), savedPart(model.saved, "link", attributeOf(link, "name")));
  }

  ofModel(model: Model): Placement {
    const { parent, element, saved } = model;
    if (!parent || model === this.#root) return WORLD;
    return this.#origins.getOrInsertComputed(model, () => {
      if (textOf(saved, "pose") && !this.#root) return posed(saved, WORLD, model);
      const place = posed(element, this.#relativeTo(element, parent) ?? this.ofModel(parent), model);
      const name = attributeOf(element, "placement_frame");
      if (!name) return place;
      const within = new Frames(this.leftOut, model, this.#depth).#named(name, model);
      if (!within) {
        refuse(
          `import ${quote(model.file)}`,
          `the placement_frame of ${quote(model.where)} must be its own: got ${quote(name)}`,
        );
      }
      const toPlacementFrame = inverse(within);
      return (local) => place(toPlacementFrame(local));
    });
  }

  /** The frame that an element's pose is in, if it names one. */
  #relativeTo(element: XmlElement, scope: Model): Placement | undefined {
    const [pose] = childrenOf(element, "pose");
    const name = attributeOf(pose, "relative_to") || attributeOf(pose, "frame") ||
      attributeOf(element, "attached_to") || textOf(element, "child");
    if (!name) return undefined;
    if (++this.#depth > MAX_FRAME_CHAIN) {
      refuse(
        `import ${quote(scope.file)}`,
        `its poses must not be relative to each other in a cycle: got one through ${quote(name)}`,
      );
    }
    const frame = name === "world" ? WORLD : this.#named(name, scope);
    this.#depth--;
    if (!frame) this.leftOut.push(`the frame ${name} of ${scope.where || "the world"}; its parent's is used`);
    return frame;
  }

  #named(name: string, scope: Model): Placement | undefined {
    if (name === "__model__") return this.ofModel(scope);
    const find = (tag: string): XmlElement | undefined =>
      childrenOf(scope.element, tag).find((one) => attributeOf(one, "name") === name);
    const link = find("link");
    if (link) return this.ofLink(link, scope);
    const part = find("frame") ?? find("joint");
    if (part) return this.ofPart(part, scope);
    for (const model of scope.models) {
      if (model.name === name) return this.ofModel(model);
      if (name.startsWith(`${model.name}::`)) return this.#named(name.slice(model.name.length + 2), model);
      const merged = model.isMerged && this.#named(name, model);
      if (merged) return merged;
    }
    return undefined;
  }
}
