import { Camera } from "../camera/mod.ts";
import type { Scene } from "../scene/mod.ts";
import { cameraSpecOf } from "../sensors/mod.ts";
import { stageOf } from "../sensors/rendering.ts";
import type { WorldState } from "../world/mod.ts";

/**
 * The most pixels in a whole batch, which is 218 environments at 640 × 480. At 7 bytes a pixel, a step's frames are
 * then under 500 MB, which both processes hold.
 *
 * @reference Gymnasium
 */
export const MAX_BATCH_PIXELS = 2 ** 26;

/** Writes each pixel's red, green and blue, from the byte `to` on. */
function dropAlpha(rgba: Uint8Array, rgb: DataView, to: number): void {
  const pixels = new Int32Array(rgba.buffer, rgba.byteOffset, rgba.length / 4);
  const last = pixels.length - 1;
  // A whole pixel is written at once, and the next one covers its alpha.
  for (let i = 0; i < last; i++) rgb.setInt32(to + 3 * i, pixels[i], true);
  for (let byte = 0; byte < 3; byte++) rgb.setUint8(to + 3 * last + byte, rgba[4 * last + byte]);
}

/** The latest frame of each environment in a batch. */
export class CameraFrames {
  /** Every frame's colour at three bytes a pixel, and every frame's depth in 32-bit floats. */
  readonly parts: readonly Uint8Array[];
  readonly #width: number;
  readonly #height: number;
  readonly #depthsM: Float32Array;
  /** The frame in hand. */
  readonly #rgba: Uint8Array;
  readonly #rgb: DataView;
  readonly #camerasBySpec = new Map<string, Camera>();
  readonly #camerasByScene = new Map<Scene, Camera>();

  constructor(size: number, [width, height]: readonly [number, number]) {
    const pixels = size * width * height;
    this.#width = width;
    this.#height = height;
    this.#depthsM = new Float32Array(pixels);
    this.#rgba = new Uint8Array(4 * width * height);
    this.#rgb = new DataView(new ArrayBuffer(3 * pixels));
    this.parts = [new Uint8Array(this.#rgb.buffer), new Uint8Array(this.#depthsM.buffer)];
  }

  /** Draws environment `i` as the channel `camera` would. */
  draw(i: number, scene: Scene, { pose, movers }: WorldState): void {
    const rgba = this.#rgba;
    const depthM = this.#depthsM.subarray(i * rgba.length / 4, (i + 1) * rgba.length / 4);
    this.#cameraFor(scene).renderInto({ rgba, depthM, index: undefined }, stageOf(scene), pose, movers);
    dropAlpha(rgba, this.#rgb, 3 * i * depthM.length);
  }

  #cameraFor(scene: Scene): Camera {
    return this.#camerasByScene.getOrInsertComputed(scene, () => {
      const spec = { ...cameraSpecOf(scene), width: this.#width, height: this.#height };
      return this.#camerasBySpec.getOrInsertComputed(JSON.stringify(spec), () => new Camera(spec));
    });
  }
}
