import { toned } from "../colors.ts";
import type { Rgb } from "../mesh.ts";
import { pickOne } from "../noise.ts";
import { around, IRON } from "./parts.ts";
import type { Level, Shapes } from "./shapes.ts";

const SKINS = [0xf0c8a6, 0xd9a47a, 0xa9714a, 0x70482e];
const HAIRS = [0x2a211c, 0x5b3b22, 0xb98f4a, 0x9b9a98];
const TROUSERS = [0x34466b, 0x3a3b40, 0x74664f];
/** The figure is drawn for a disc of this radius, and 1.72 m tall. */
const DRAWN_M = 0.25;

function addHead(shapes: Shapes, skin: Rgb, hair: Rgb): void {
  shapes.lathe([0, 0], [[0.045, 1.44], [0.048, 1.5], [0.085, 1.55], [0.092, 1.65]], skin, { sides: 8, caps: "none" });
  shapes.lathe([0, -0.006], [[0.102, 1.64], [0.085, 1.695], [0.04, 1.72]], hair, { sides: 8 });
  shapes.lathe([0, -0.035], [[0.07, 1.52], [0.09, 1.64]], hair, { sides: 8, caps: "none" });
  for (const x of [-0.033, 0.033]) shapes.disc([x, 0.085, 1.61], 0.01, IRON);
  shapes.panel(around(0, 0.022), 0.088, [1.553, 1.561], toned(skin, 0.6));
}

/**
 * A mover, as a person in mid stride, whose feet reach the front and back of its disc and whose arms reach its sides.
 * It looks too stout above a radius of about 0.5 m.
 *
 * @reference Camera
 */
export function buildFigure(given: Shapes, radiusM: number, color: Rgb, random: () => number): void {
  const girth = radiusM / DRAWN_M;
  // A small disc holds a child or a doll. A large one holds a stout adult, who must still fit under a ceiling.
  const stature = Math.min(1.2 * girth, 0.85 + 0.15 * girth, 1.3);
  const shapes = given.scaled([girth, girth, stature]);
  const skin = pickOne(random, SKINS);
  const trousers = pickOne(random, TROUSERS);
  const limb = (
    x: number,
    y: number,
    z: number,
    reachM: number,
  ): Level => [around(x, reachM), around(y, reachM), z, 0.6 * reachM];
  for (const side of [-1, 1]) {
    const x = 0.085 * side;
    const footY = side > 0 ? 0.09 : -0.14;
    shapes.box(around(x, 0.045), [footY - 0.065, footY + 0.12], [0, 0.07], IRON);
    const leg = [limb(x, footY, 0.07, 0.055), limb(x, 0.6 * footY + 0.02, 0.48, 0.072), limb(x, 0, 0.86, 0.088)];
    shapes.column(leg, trousers, "none", 1);
    const wrist = limb(0.21 * side, -0.03 * side, 0.88, 0.034);
    shapes.column(
      [wrist, limb(0.204 * side, 0, 1.14, 0.044), limb(0.175 * side, 0, 1.41, 0.05)],
      toned(color, 0.9),
      "last",
      1,
    );
    shapes.column([limb(0.21 * side, -0.035 * side, 0.77, 0.022), wrist], skin, "none", 1);
  }
  const trunk = (
    xReachM: number,
    yReachM: number,
    z: number,
  ): Level => [around(0, xReachM), around(0, yReachM), z, 0.09];
  shapes.column([
    trunk(0.182, 0.135, 0.82),
    trunk(0.16, 0.125, 1.08),
    trunk(0.185, 0.125, 1.39),
    trunk(0.07, 0.06, 1.46),
  ], color);
  // The head keeps its proportions, however stout the body.
  const headGirth = Math.min(girth, 1.15 * stature);
  addHead(given.scaled([headGirth, headGirth, stature]), skin, pickOne(random, HAIRS));
}
