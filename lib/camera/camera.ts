import type { Pose } from "../geometry/mod.ts";
import { Culler } from "./culler.ts";
import { paint } from "./painter.ts";
import { BOX_STRIDE } from "./part_tree.ts";
import { Rasteriser } from "./rasteriser.ts";
import type { CameraSpec } from "./spec.ts";
import type { Stage } from "./stage.ts";
import { View } from "./view.ts";

/** One render. Each array runs row by row from the top left, and is the caller's to keep. */
export interface Rendering {
  /** Four bytes a pixel. */
  readonly rgba: Uint8Array;
  /** Along the camera's axis; Infinity for the open sky. */
  readonly depthM: Float32Array;
  /** Each pixel's place in the stage's `things`, if it was asked for. */
  readonly index: Uint16Array | undefined;
}

interface Place {
  readonly x: number;
  readonly y: number;
}

/** Draws any stage from any pose. It keeps nothing from one frame to the next but its working memory. */
export class Camera {
  readonly #view: View;
  readonly #moverView: View;
  readonly #moverBox = new Float64Array(BOX_STRIDE);
  readonly #culler: Culler;
  readonly #raster: Rasteriser;

  constructor(spec: CameraSpec) {
    this.#view = new View(spec);
    this.#moverView = new View(spec);
    this.#culler = new Culler(this.#view);
    this.#raster = new Rasteriser(this.#view.width, this.#view.height);
  }

  /**
   * @param pose The robot's.
   * @param movers Where the scene's movers are, in their order.
   */
  render(stage: Stage, pose: Pose, movers: readonly Place[] = [], withIndex = false): Rendering {
    const count = this.#view.width * this.#view.height;
    const index = withIndex ? new Uint16Array(count) : undefined;
    const rendering = { rgba: new Uint8Array(4 * count), depthM: new Float32Array(count), index };
    this.renderInto(rendering, stage, pose, movers);
    return rendering;
  }

  /** The same into the caller's own arrays, of which it writes every pixel. `rgba` must start at a multiple of 4 bytes. */
  renderInto({ rgba, depthM, index }: Rendering, stage: Stage, pose: Pose, movers: readonly Place[] = []): void {
    const view = this.#view;
    const raster = this.#raster;
    view.place(pose);
    raster.clear();
    for (const part of this.#culler.visibleParts(stage.tree, stage.wallTopM)) raster.draw(stage.mesh, part, view);
    for (let i = 0; i < Math.min(movers.length, stage.figures.parts.length); i++) {
      const { x, y } = movers[i];
      const part = stage.figures.parts[i];
      const reachM = Math.max(part.maxX, part.maxY, -part.minX, -part.minY) * Math.SQRT2;
      this.#moverBox.set([x, y, reachM, reachM, part.topM]);
      if (!this.#culler.maySee(this.#moverBox, 0)) continue;
      this.#moverView.placeBefore(view, x, y);
      raster.draw(stage.figures, part, this.#moverView);
    }
    const pixels = new Int32Array(rgba.buffer, rgba.byteOffset, view.width * view.height);
    paint(raster.spans, raster.drawn, view, stage.backdrop, { pixels, depthM, owners: index });
  }
}
