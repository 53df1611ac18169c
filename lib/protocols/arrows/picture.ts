import type { Frame } from "../../agent/mod.ts";
import { type CameraSpec, focalPx } from "../../camera/spec.ts";
import { toPicture } from "../../control/mod.ts";
import { between, clamp, distanceM as distance, type Point } from "../../geometry/mod.ts";
import { type Color, Sketch } from "./sketch.ts";
import type { Leg, Move } from "./types.ts";

const RED: Color = [225, 20, 20];
const WHITE: Color = [255, 255, 255];
const BLACK: Color = [0, 0, 0];
/** Sizes are in pixels of the picture once a model has shrunk its longer side to this. */
const SHRUNK_PX = 512;
const LABEL_RADIUS = 17;
const SHAFT_RADIUS = 3;
const HEAD_LENGTH = 15;
const RIM = 1.5;
/** A leg may end on floor too near for the camera to see. Its arrow is still this long. */
const LEAST_LENGTH = 32;
const NEAR_M = 0.05;

/** Each digit from 1 as one stroke, by x and y in turn, in a box from 0 to 6 across and from 0 to 10 down. */
const DIGITS = [
  [1, 2, 3.5, 0, 3.5, 10],
  [0, 2, 1, 0.5, 3, 0, 5, 0.5, 6, 2.5, 5, 4.7, 0, 10, 6, 10],
  [0, 1, 3, 0, 5, 0.6, 5.7, 2.4, 4.7, 4.2, 2.5, 4.8, 5, 5.5, 6, 7.4, 5, 9.3, 3, 10, 0, 9],
  [4.7, 10, 4.7, 0, -0.3, 7, 6.5, 7],
  [5.5, 0, 1, 0, 0.5, 4.4, 3, 3.9, 5.2, 4.8, 6, 7, 5, 9.2, 2.8, 10, 0, 9.1],
  [5, 0.2, 3, 0.2, 1, 1.8, 0, 6, 0.8, 9, 3, 10, 5.2, 9.2, 6, 7, 5.2, 4.8, 3, 4.1, 0.2, 5.6],
  [0, 0, 6, 0, 2, 10],
];

/** Where a point of the floor, in the body frame, falls in the frame or beyond its edges. */
export function pixelOf(camera: CameraSpec, [x, y]: Point): Point {
  const { width, height, mount, pitchRad } = camera;
  const aheadM = x - mount[0];
  const depthM = Math.max(NEAR_M, aheadM * Math.cos(pitchRad) - mount[2] * Math.sin(pitchRad));
  const downM = aheadM * Math.sin(pitchRad) + mount[2] * Math.cos(pitchRad);
  const scale = focalPx(camera) / depthM;
  return [width / 2 - (y - mount[1]) * scale, height / 2 + downM * scale];
}

/** As in VLMnav, an arrow runs straight from the robot's feet to where its leg ends. Its number stands beyond its tip. */
function layOut(camera: CameraSpec, { way }: Leg, unit: number): { tail: Point; tip: Point; label: Point } {
  const { width, height } = camera;
  const [x, y] = pixelOf(camera, way.at(-1)!);
  const edge = (LABEL_RADIUS + 2 * RIM) * unit;
  const tip: Point = [clamp(x, edge, width - edge), clamp(y, 2.2 * edge, height - LEAST_LENGTH * unit)];
  const feet: Point = [width / 2, height + width / 2];
  const tail = between(tip, feet, (height - tip[1]) / (feet[1] - tip[1]));
  return { tail, tip, label: [tip[0], tip[1] - 1.2 * edge] };
}

function drawArrow(sketch: Sketch, tail: Point, tip: Point, unit: number): void {
  const [x, y] = between(tip, tail, HEAD_LENGTH * unit / distance(tip, tail));
  const across: Point = [0.6 * (y - tip[1]), 0.6 * (tip[0] - x)];
  const head: Point[] = [[x + across[0], y + across[1]], tip, [x - across[0], y - across[1]]];
  for (const [color, radius] of [[WHITE, SHAFT_RADIUS + RIM], [RED, SHAFT_RADIUS]] as const) {
    sketch.stroke([tail, tip], radius * unit, color);
    sketch.stroke(head, radius * unit, color);
  }
}

function drawLabel(sketch: Sketch, [x, y]: Point, number: number, unit: number): void {
  sketch.stroke([[x, y], [x, y]], (LABEL_RADIUS + RIM) * unit, RED);
  sketch.stroke([[x, y], [x, y]], (LABEL_RADIUS - RIM / 2) * unit, WHITE);
  const digit = DIGITS[number - 1];
  const scale = LABEL_RADIUS * unit / 9;
  const points = Array.from(
    { length: digit.length / 2 },
    (_, i): Point => [x + (digit[2 * i] - 3) * scale, y + (digit[2 * i + 1] - 5) * scale],
  );
  sketch.stroke(points, 0.95 * scale, BLACK);
}

/** The frame with the numbered arrows on it, as a PNG. A small frame is enlarged first, so that the numbers are sharp. */
export function drawArrows(frame: Frame, moves: readonly Move[]): Uint8Array {
  const { fieldRad, mount, pitchRad } = frame;
  const sketch = new Sketch(frame, Math.ceil(SHRUNK_PX / Math.max(frame.width, frame.height)));
  const { width, height } = sketch;
  const unit = width / SHRUNK_PX;
  const arrows = moves.filter((move) => "way" in move).filter((leg) => leg.arrow !== undefined).map((leg) => ({
    number: leg.arrow!,
    ...layOut({ width, height, fieldRad, mount, pitchRad }, leg, unit),
  }));
  for (const { tail, tip } of arrows) drawArrow(sketch, tail, tip, unit);
  for (const { label, number } of arrows) drawLabel(sketch, label, number, unit);
  return toPicture(sketch);
}
