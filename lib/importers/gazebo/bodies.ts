import { clamp, RAD_PER_DEG } from "../../geometry/mod.ts";
import { badInput, quote } from "../../input/mod.ts";
import { type Obstacle, slug, uniqueNames } from "../../scene/mod.ts";
import { rotate, uprightBox, type Vector, vectorOf } from "../upright_box.ts";
import { attributeOf, childrenOf, textOf, type XmlElement } from "./xml.ts";

/** Carries a point of an element's own frame into the world. */
type Placement = (local: Vector) => Vector;

/** A model or the world, whose named parts a pose may be relative to. */
interface Scope {
  readonly holder: XmlElement;
  readonly origin: Placement;
  readonly state: XmlElement | undefined;
}

const WORLD: Placement = (point) => point;
const FRAME_TAGS = ["link", "model", "frame", "joint"];
const MAX_FRAME_CHAIN = 100;
const ROLL_PITCH_YAW = [0, 1, 2];
/** These includes hold nothing that a robot can hit. */
const HARMLESS_INCLUDE = /^(model:\/\/)?(sun|ground_plane)$|\/(Sun|Ground(%20| )Plane)$/;

/** The collision shapes of a world, as obstacles. */
export class WorldBodies {
  readonly obstacles: Obstacle[] = [];
  readonly leftOut: string[] = [];
  readonly #path: string;
  readonly #unique = uniqueNames();

  constructor(world: XmlElement, path: string) {
    this.#path = path;
    this.#addModels({ holder: world, origin: WORLD, state: childrenOf(world, "state").at(-1) }, "");
    for (const tag of ["actor", "population"]) {
      this.leftOut.push(...childrenOf(world, tag).map((one) => `the ${tag} ${attributeOf(one, "name")}`));
    }
  }

  #numbers(element: XmlElement | undefined, tag: string, count: number, where: string): number[] {
    const text = textOf(element, tag);
    const numbers = text?.split(/\s+/).map(Number) ?? [];
    if (text && numbers.length === count && numbers.every(Number.isFinite)) return numbers;
    const wanted = count === 1 ? "a number" : `${count} numbers`;
    throw badInput(
      new RangeError(
        `Cannot import ${quote(this.#path)} as <${tag}> of ${quote(where)} must be ${wanted}: got ${quote(text ?? "")}`,
      ),
    );
  }

  /** The frame that an element's pose is in, if it names one. */
  #namedFrame(element: XmlElement, scope: Scope, where: string, depth: number): Placement | undefined {
    const [pose] = childrenOf(element, "pose");
    const name = attributeOf(pose, "relative_to") || attributeOf(pose, "frame") ||
      attributeOf(element, "attached_to") || textOf(element, "child");
    if (!name) return undefined;
    if (name === "world") return WORLD;
    if (name === "__model__") return scope.origin;
    const [part, saved] = [scope.holder, scope.state].map((holder) =>
      FRAME_TAGS.flatMap((tag) => childrenOf(holder, tag)).find((one) => attributeOf(one, "name") === name)
    );
    if (part && depth < MAX_FRAME_CHAIN) return this.#place(part, scope.origin, saved, scope, where, depth + 1);
    this.leftOut.push(`the frame ${name} of ${where}, whose pose is taken from its parent`);
    return undefined;
  }

  /** A pose in `<state>` is in the world frame, and overrides the element's own. */
  #place(
    element: XmlElement,
    parent: Placement,
    state: XmlElement | undefined,
    scope: Scope,
    where: string,
    depth = 0,
  ): Placement {
    const isSaved = Boolean(textOf(state, "pose"));
    const holder = isSaved ? state : element;
    const frame = isSaved ? WORLD : this.#namedFrame(element, scope, where, depth) ?? parent;
    if (!textOf(holder, "pose")) return frame;
    const [pose] = childrenOf(holder, "pose");
    const isQuaternion = attributeOf(pose, "rotation_format") === "quat_xyzw";
    const [x, y, z, ...turn] = this.#numbers(holder, "pose", isQuaternion ? 7 : 6, where);
    const unitRad = attributeOf(pose, "degrees") === "true" ? RAD_PER_DEG : 1;
    const anglesRad = isQuaternion ? eulerAnglesRad(turn) : vectorOf((axis) => turn[axis] * unitRad);
    return (local) => {
      const turned = rotate(local, anglesRad, ROLL_PITCH_YAW);
      return frame([turned[0] + x, turned[1] + y, turned[2] + z]);
    };
  }

  #addModels(scope: Scope, prefix: string): void {
    const { holder, origin, state } = scope;
    const includes = childrenOf(holder, "include").map((one) => textOf(one, "uri") ?? "");
    this.leftOut.push(...includes.filter((uri) => !HARMLESS_INCLUDE.test(uri)).map((uri) => `the include ${uri}`));
    const byName = (element: XmlElement | undefined, tag: string): Map<string, XmlElement> =>
      new Map(childrenOf(element, tag).map((one) => [attributeOf(one, "name"), one]));
    const savedModels = byName(state, "model");
    for (const model of childrenOf(holder, "model")) {
      const name = attributeOf(model, "name");
      const saved = savedModels.get(name);
      const own = { holder: model, origin: this.#place(model, origin, saved, scope, prefix + name), state: saved };
      const savedLinks = byName(saved, "link");
      for (const link of childrenOf(model, "link")) {
        const where = `${prefix}${name}/${attributeOf(link, "name")}`;
        const linkInWorld = this.#place(link, own.origin, savedLinks.get(attributeOf(link, "name")), own, where);
        for (const collision of childrenOf(link, "collision")) {
          this.#addShape(
            childrenOf(collision, "geometry")[0] ?? {},
            this.#place(collision, linkInWorld, undefined, own, where),
            prefix + name,
            where,
          );
        }
      }
      this.#addModels(own, `${prefix}${name}/`);
    }
  }

  #addShape(geometry: XmlElement, place: Placement, model: string, where: string): void {
    const tag = Object.keys(geometry).find((key) => /^\w/.test(key)) ?? "empty";
    const [shape] = childrenOf(geometry, tag);
    if (tag === "plane" || tag === "empty") return;
    if (!["box", "cylinder", "sphere"].includes(tag)) {
      this.leftOut.push(`the ${tag} ${textOf(shape, "uri") ?? `of ${where}`}`);
      return;
    }
    const [radiusM] = tag === "box" ? [] : this.#numbers(shape, "radius", 1, where);
    const sizeM = tag === "box"
      ? this.#numbers(shape, "size", 3, where)
      : [2 * radiusM, 2 * radiusM, tag === "sphere" ? 2 * radiusM : this.#numbers(shape, "length", 1, where)[0]];
    const box = uprightBox(
      { min: vectorOf((axis) => -sizeM[axis] / 2), max: vectorOf((axis) => sizeM[axis] / 2) },
      place,
    );
    const isUpright = Math.abs(place([0, 0, 1])[2] - place([0, 0, 0])[2]) > 0.999;
    const isRound = tag === "sphere" || (tag === "cylinder" && isUpright);
    const label = model.replace(/[\W_]+/g, " ").replace(/^unit |( \d+| clone)+$/g, "").trim().slice(0, 100);
    const facts = {
      id: this.#unique(slug(model, "model")),
      kind: /wall/i.test(where) ? "wall" as const : "object" as const,
      label,
    };
    this.obstacles.push(
      isRound ? { ...facts, shape: "circle", center: box.center, radiusM, z: box.z } : { ...facts, ...box },
    );
  }
}

function eulerAnglesRad([x, y, z, w]: readonly number[]): Vector {
  return [
    Math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y)),
    Math.asin(clamp(2 * (w * y - z * x), -1, 1)),
    Math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)),
  ];
}
