import { toned } from "../colors.ts";
import type { Rgb } from "../mesh.ts";
import { type Frame, framed } from "./frame.ts";
import { addLegs, along, around, inset, IRON, LINEN, OAK, SIDES, split, splitBy, WALNUT } from "./parts.ts";
import type { Kind } from "./piece.ts";
import type { Span } from "./shapes.ts";

/** Two posts and a rail across one end, with a board or with bars between them. */
function addEnd({ shapes, right, cm, style }: Frame, y: number, topZ: number, color: Rgb): void {
  const xs = around(0, right - 5 * cm);
  for (const side of SIDES) shapes.box([side * xs[1], side * right], around(y, 2.5 * cm), [0, topZ], color);
  if (style === 0) return shapes.box(xs, around(y, 1.5 * cm), [18 * cm, topZ - 4 * cm], toned(color, 1.15));
  shapes.box(xs, around(y, 1.5 * cm), [topZ - 8 * cm, topZ - 4 * cm], color);
  for (const [x] of splitBy(xs, 17 * cm, 9).slice(1)) {
    const [from, to] = around(x, 1.3 * cm);
    shapes.sheet([[from, y, 25 * cm], [to, y, 25 * cm], [to, y, topZ - 8 * cm], [from, y, topZ - 8 * cm]], color);
  }
}

/** A wooden bedstead, a padded divan, a platform and an iron bedstead. The duvet has the named colour. */
function buildBed(frame: Frame): void {
  const { shapes, right, front, top, cm, color, style } = frame;
  // The height of a bed from a scan includes its headboard.
  const duvetZ = Math.min(top, 60 * cm);
  const headZ = Math.max(top, duvetZ + [52, 62, 42, 58][style] * cm);
  const frameColor = [WALNUT, toned(color, 0.72), OAK, IRON][style];
  const hasPosts = style === 0 || style === 3;
  const railZs: Span = [(style === 1 ? 0.1 : 0.26) * duvetZ, 0.5 * duvetZ];
  const headY = 8 * cm - front;
  shapes.box(around(0, right - 2.5 * cm), [4 * cm - front, front - 3 * cm], railZs, frameColor);
  if (hasPosts) {
    addEnd(frame, 2.5 * cm - front, headZ, frameColor);
    addEnd(frame, front - 2.5 * cm, (style === 0 ? 0.68 : 1) * duvetZ, frameColor);
  } else {
    addLegs(frame, { topM: railZs[0], halfM: 3 * cm, insetM: 9 * cm, color: style === 1 ? IRON : OAK });
    const xs = around(0, right);
    if (style === 2) shapes.box(xs, [-front, 5 * cm - front], [railZs[0], headZ], frameColor);
    else {for (const padXs of split(xs, 2)) {
        shapes.cushion(padXs, [-front, headY], [railZs[0], headZ], 3.5 * cm, frameColor);
      }}
  }
  const foldY = along([-front, front], 0.3);
  const sheetZ = duvetZ - 4 * cm;
  const sheetXs = around(0, right - 4 * cm);
  shapes.cushion(sheetXs, [headY - 2 * cm, foldY + 8 * cm], [railZs[1] - 3 * cm, sheetZ], 5 * cm, LINEN);
  const hemZ = 0.36 * duvetZ;
  shapes.cushion(
    around(0, right - cm),
    [foldY + 3 * cm, front - (hasPosts ? 4 * cm : 0)],
    [hemZ, duvetZ - cm],
    8 * cm,
    color,
  );
  shapes.cushion(
    around(0, right),
    [foldY - 2 * cm, foldY + 26 * cm],
    [hemZ + 3 * cm, duvetZ + cm],
    6 * cm,
    style % 2 ? LINEN : toned(color, 1.3),
  );
  const propped = shapes.moved([0, headY + 27 * cm, sheetZ], { leanRad: 0.65 });
  for (const xs of splitBy(sheetXs, 72 * cm, 2)) {
    const pillowXs = around(along(xs, 0.5), Math.min(33 * cm, (xs[1] - xs[0]) / 2));
    propped.cushion(inset(pillowXs, 2 * cm), around(0, 9 * cm), [-4 * cm, 34 * cm], 8 * cm, LINEN);
  }
}

export const BEDS: Readonly<Record<string, Kind>> = {
  "bed": framed({
    sizeM: [1.6, 2.04, 0.6],
    colors: ["blue", "green", "grey", "red", "white", "yellow", "purple", "pink"],
  }, buildBed),
};
