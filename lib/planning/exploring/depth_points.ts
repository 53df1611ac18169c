import type { Frame } from "../../agent/mod.ts";
import { focalPx } from "../../camera/spec.ts";
import { type Point, type Pose, toWorld } from "../../geometry/mod.ts";

/** More columns would find thinner things, and cost more at every look. */
const MOST_COLUMNS = 128;
/** Only a frame that is far taller than it is wide has more. */
const MOST_ROWS = 512;

/** A depth image, thinned out to a grid of points in the odometry's frame. They run row by row from the top left. */
export class DepthPoints {
  readonly columns: number;
  readonly rows: number;
  /** The pixels from one point to the next. */
  readonly stridePx: number;
  readonly focalPx: number;
  /** Where the camera is. */
  readonly eye: Point;
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly z: Float32Array;
  /** The distance from the camera along the floor. */
  readonly rangeM: Float32Array;

  /** The open sky is put `skyM` away. */
  constructor(frame: Frame, pose: Pose, skyM: number) {
    const { width, height, depthM, mount, pitchRad } = frame;
    const stridePx = Math.ceil(Math.max(width / MOST_COLUMNS, height / MOST_ROWS));
    this.stridePx = stridePx;
    this.columns = Math.max(1, Math.floor(width / stridePx));
    this.rows = Math.max(1, Math.floor(height / stridePx));
    this.focalPx = focalPx(frame);
    this.eye = toWorld(pose, [mount[0], mount[1]]);
    const count = this.columns * this.rows;
    this.x = new Float32Array(count);
    this.y = new Float32Array(count);
    this.z = new Float32Array(count);
    this.rangeM = new Float32Array(count);
    const [eyeX, eyeY] = this.eye;
    const cos = Math.cos(pose.yawRad);
    const sin = Math.sin(pose.yawRad);
    for (let row = 0, at = 0; row < this.rows; row++) {
      const up = (height / 2 - row * stridePx - 0.5) / this.focalPx;
      const ahead = Math.cos(pitchRad) - up * Math.sin(pitchRad);
      const rise = Math.sin(pitchRad) + up * Math.cos(pitchRad);
      for (let column = 0; column < this.columns; column++, at++) {
        const left = (width / 2 - column * stridePx - 0.5) / this.focalPx;
        const alongM = Math.min(skyM, depthM[(row * width + column) * stridePx]);
        this.x[at] = eyeX + alongM * (ahead * cos - left * sin);
        this.y[at] = eyeY + alongM * (ahead * sin + left * cos);
        this.z[at] = mount[2] + alongM * rise;
        this.rangeM[at] = alongM * Math.sqrt(ahead * ahead + left * left);
      }
    }
  }
}
