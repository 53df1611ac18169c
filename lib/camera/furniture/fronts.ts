import { toned } from "../colors.ts";
import type { Rgb } from "../mesh.ts";
import type { Frame } from "./frame.ts";
import {
  addFlank,
  addLegs,
  addSlab,
  along,
  around,
  BRASS,
  inset,
  IRON,
  isDark,
  isPale,
  OAK,
  shadowOf,
  SIDES,
  STEEL,
  WALNUT,
} from "./parts.ts";
import type { Span } from "./shapes.ts";

/** The opening of a carcass, which its doors and drawers cover. */
export interface Opening {
  readonly xs: Span;
  readonly zs: Span;
}

/** Doors and drawers stand this far behind the piece's front, which leaves room for handles. */
const SET_BACK_CM = 3;

/** Where a detail lies that is so many layers in front of a carcass. */
export function layerY({ front, cm }: Frame, layer: number): number {
  return front - (SET_BACK_CM - 0.25 * layer) * cm;
}

/** A case with a top, on a plinth or on legs as its style has it. Its front is in shadow, which shows in the gaps. */
export function addCarcass(frame: Frame, legsM = 14 * frame.cm): Opening {
  const { shapes, right, front, top, cm, color, style } = frame;
  const hasOverhang = style % 2 === 0;
  const xs = around(0, right - (hasOverhang ? 1.5 * cm : 0));
  const zs: Span = [[7 * cm, legsM, legsM / 2, 5 * cm][style], top - (hasOverhang ? 3.5 : 2) * cm];
  const ys: Span = [-front, layerY(frame, 0)];
  for (const side of SIDES) addFlank(shapes, side, side * xs[1], ys, zs, color);
  shapes.moved([0, 0, 0], { turnRad: Math.PI }).panel(xs, front, zs, color);
  shapes.panel(xs, ys[1], zs, shadowOf(color, 0.35));
  addSlab(frame, [zs[1], top], toned(color, 1.06));
  if (style === 0) shapes.box(around(0, right), [-front, front - cm], [0, zs[0]], toned(color, 0.92));
  if (style === 1) addLegs(frame, { topM: zs[0] + cm, halfM: 2 * cm, insetM: 6 * cm, splayM: 2 * cm, color: OAK });
  if (style === 2) addLegs(frame, { topM: zs[0], halfM: 2.5 * cm, insetM: 5.5 * cm, color });
  if (style === 3) shapes.box(inset(xs, 2 * cm), inset(ys, 2 * cm), [0, zs[0]], toned(color, 0.45));
  return { xs, zs };
}

function handleColor({ color, style }: Frame): Rgb {
  if (isDark(color)) return style % 2 === 0 ? BRASS : STEEL;
  return isPale(color) ? [WALNUT, IRON, IRON, IRON][style] : [BRASS, BRASS, IRON, STEEL][style];
}

/** A door's or a drawer's board, which is panelled in the two traditional styles. */
function addBoard(frame: Frame, xs: Span, zs: Span): void {
  const { shapes, cm, color, style, random } = frame;
  shapes.panel(inset(xs, 0.55 * cm), layerY(frame, 1), inset(zs, 0.55 * cm), toned(color, 0.98 + 0.06 * random()));
  const railM = Math.min(6 * cm, (zs[1] - zs[0]) / 7, (xs[1] - xs[0]) / 6);
  if (style % 2 === 1) return;
  shapes.panel(inset(xs, railM), layerY(frame, 2), inset(zs, railM), shadowOf(color, style === 0 ? 0.74 : 0.87));
  if (style === 0) shapes.panel(inset(xs, 1.3 * railM), layerY(frame, 3), inset(zs, 1.3 * railM), toned(color, 1.03));
}

export function addDrawer(frame: Frame, xs: Span, zs: Span): void {
  const { shapes, cm, style } = frame;
  addBoard(frame, xs, zs);
  const widthM = xs[1] - xs[0];
  const z = along(zs, style === 3 ? 0.72 : 0.5);
  const y = layerY(frame, 6);
  for (const share of widthM > 65 * cm ? [0.25, 0.75] : [0.5]) {
    const x = along(xs, share);
    const reachM = Math.min(widthM / 4, (style === 3 ? 10 : 6) * cm);
    if (style < 2) shapes.disc([x, y, z], 2 * cm, handleColor(frame));
    else shapes.panel(around(x, reachM), y, around(z, cm), handleColor(frame));
  }
}

/** A door with its handle toward +x if `side` is 1, and -x if it is -1. */
export function addDoor(frame: Frame, xs: Span, zs: Span, side: number): void {
  const { shapes, cm, style } = frame;
  addBoard(frame, xs, zs);
  const heightM = zs[1] - zs[0];
  const x = side > 0 ? xs[1] - 4 * cm : xs[0] + 4 * cm;
  const z = along(zs, heightM > 100 * cm ? 0.46 : 0.64);
  const y = layerY(frame, 6);
  if (style < 2 && heightM < 100 * cm) shapes.disc([x, y, z], 2 * cm, handleColor(frame));
  else shapes.panel(around(x, cm), y, around(z, Math.min(heightM / 7, (8 + 4 * style) * cm)), handleColor(frame));
}

/** Doors side by side, which open in pairs. */
export function addDoors(frame: Frame, columns: readonly Span[], zs: Span): void {
  columns.forEach((xs, i) => addDoor(frame, xs, zs, i % 2 === 0 && i < columns.length - 1 ? 1 : -1));
}
