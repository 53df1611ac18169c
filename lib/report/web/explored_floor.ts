import { h, type VNode } from "preact";
import type { CameraSpec, Setting } from "../../camera/mod.ts";
import { isNewView, Sight, SIGHT_M } from "../../camera/sight.ts";
import { borderOf, type Pose, type PoseTuple, toPose } from "../../geometry/mod.ts";
import type { Obstacle } from "../../scene/mod.ts";
import { pathData } from "./plan.ts";

export const EXPLORED_COLOUR = "var(--explored,#f2c230)";
export const EXPLORED_KEY = `Yellow: the floor that has been in the camera's field, within ${SIGHT_M} m. `;

/**
 * A replay shades the floor that has been in the camera's field, up to {@link SIGHT_M} m away or to anything as tall as
 * the camera. It is worked out from the poses, so the live page shades only what it has watched.
 *
 * @reference ObjectNav
 */
export class ExploredFloor {
  readonly #sight: Sight;
  readonly #fans: { readonly timeS: number; readonly path: string }[] = [];
  #latest: Pose | undefined;

  constructor({ obstacles, bounds, openBounds }: Setting, spec: CameraSpec) {
    const border: Obstacle = { id: "", kind: "wall", ...borderOf(bounds) };
    this.#sight = new Sight(openBounds ? obstacles : [...obstacles, border], spec);
  }

  /** Poses must come in order of time. */
  add(timeS: number, pose: PoseTuple): void {
    if (!isNewView(this.#latest, toPose(pose))) return;
    this.#latest = toPose(pose);
    this.#fans.push({ timeS, path: this.#fanData(pose) });
  }

  /** What had been swept by some time, and over it what is in view from a pose. */
  marks(timeS: number, pose: PoseTuple): VNode {
    const now = this.#fanData(pose);
    // The fans all wind one way, so one path fills their union evenly.
    const swept = this.#fans.filter((fan) => fan.timeS <= timeS).map(({ path }) => path).join("");
    return h(
      "g",
      { class: "explored", style: `fill:${EXPLORED_COLOUR}` },
      h("path", { d: swept + now, "fill-opacity": 0.22 }),
      h("path", { d: now, "fill-opacity": 0.38 }),
    ) as VNode;
  }

  #fanData(pose: PoseTuple): string {
    return `${pathData(this.#sight.fan(toPose(pose)))}Z`;
  }
}
