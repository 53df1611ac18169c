import { toned } from "../colors.ts";
import { type Frame, framed } from "./frame.ts";
import { addCarcass, addDoor, addDoors, addDrawer, layerY } from "./fronts.ts";
import {
  addSlab,
  along,
  around,
  inset,
  IRON,
  isPale,
  LINEN,
  PAINT_COLORS,
  shadowOf,
  split,
  splitBy,
  STEEL,
  WOOD_COLORS,
} from "./parts.ts";
import type { Kind } from "./piece.ts";
import { addBookRow, addBowl, addPhoto, addTableLamp, addVase, onTop } from "./props.ts";
import type { Span } from "./shapes.ts";

function buildBedsideTable(frame: Frame): void {
  const { cm, style, random } = frame;
  const { xs, zs } = addCarcass(frame, 0.36 * frame.top);
  const rows = split(zs, style === 3 ? 3 : 2);
  if (style === 2) {
    // The lower half is an open shelf.
    addDrawer(frame, xs, rows[1]);
    addBookRow(frame, [along(xs, 0.1), along(xs, 0.55)], [0, layerY(frame, 1)], inset(rows[0], cm), 4 * cm);
  } else for (const row of rows) addDrawer(frame, xs, row);
  addTableLamp(onTop(frame, 0, -2 * cm), cm, random);
}

function buildDresser(frame: Frame): void {
  const { right, cm, style, random } = frame;
  const { xs, zs } = addCarcass(frame);
  const rows = splitBy(zs, (style === 2 || style === 3 ? 19 : 24) * cm, 6);
  rows.forEach((row, i) => {
    const isHalved = style % 2 === 1 || i === rows.length - 1;
    for (const column of split(xs, isHalved ? 2 : 1)) addDrawer(frame, column, row);
  });
  if (style % 2 === 0) addPhoto(onTop(frame, 0.5 * right), cm);
  else addVase(onTop(frame, -0.6 * right), cm, random);
}

/** Panelled over drawers, plain on legs, panelled to the floor, and with a mirror. */
function buildWardrobe(frame: Frame): void {
  const { shapes, cm, style } = frame;
  const { xs, zs } = addCarcass(frame);
  const columns = splitBy(xs, Math.min(55 * cm, xs[1]), 6);
  const doorZs: Span = [along(zs, [0.14, 0.22, 0, 0][style]), zs[1]];
  addDoors(frame, columns, doorZs);
  if (style < 2) {
    for (const row of split([zs[0], doorZs[0]], style + 1)) {
      for (const column of splitBy(xs, 80 * cm, 3)) addDrawer(frame, column, row);
    }
  }
  if (style === 2) shapes.panel(xs, layerY(frame, 4), around(along(zs, 0.3), 0.4 * cm), shadowOf(frame.color, 0.7));
  if (style !== 3) return;
  const glassXs = inset(columns[columns.length >> 1], 8 * cm);
  const glassZs = inset(doorZs, 12 * cm);
  const y = layerY(frame, 2);
  const [right, left] = glassXs;
  const [lowZ, highZ] = [along(glassZs, 0.45), along(glassZs, 0.65)];
  shapes.face([[left, y, glassZs[0]], [right, y, glassZs[0]], [right, y, highZ], [left, y, lowZ]], { glow: 0xaebfc7 });
  shapes.face([[left, y, lowZ], [right, y, highZ], [right, y, glassZs[1]], [left, y, glassZs[1]]], { glow: 0xcbd9df });
}

function buildSideboard(frame: Frame): void {
  const { right, cm, style, random } = frame;
  const { xs, zs } = addCarcass(frame, 20 * cm);
  const columns = splitBy(xs, (style === 3 ? 38 : 48) * cm, 6);
  const doorZs: Span = [zs[0], along(zs, style === 0 ? 0.74 : 1)];
  columns.forEach((column, i) => {
    const hasDrawers = (style === 1 && i === 0) || (style === 2 && i === 1);
    if (hasDrawers) split(zs, 3).forEach((row) => addDrawer(frame, column, row));
    else addDoor(frame, column, doorZs, i % 2 === Number(style === 1) && i < columns.length - 1 ? 1 : -1);
    if (style === 0) addDrawer(frame, column, [doorZs[1], zs[1]]);
  });
  addVase(onTop(frame, 0.65 * right), 1.2 * cm, random);
  addBowl(onTop(frame, -0.3 * right), cm, random);
}

function buildCabinet(frame: Frame): void {
  const { cm, style } = frame;
  const { xs, zs } = addCarcass(frame);
  const columns = splitBy(xs, 42 * cm, 8);
  const doorZs: Span = [zs[0], zs[1] - (style % 3 === 0 ? 16 * cm : 0)];
  addDoors(frame, columns, doorZs);
  if (doorZs[1] < zs[1]) columns.forEach((column) => addDrawer(frame, column, [doorZs[1], zs[1]]));
}

/** Deep steel drawers, each with a label and a pull. */
function buildFilingCabinet(frame: Frame): void {
  const { shapes, right, front, top, cm, color, style } = frame;
  const baseZ = [0, 4, 0, 6][style] * cm;
  const xs = around(0, right - 2 * cm);
  const zs: Span = [baseZ + 4 * cm, top - 4 * cm];
  const metal = isPale(color) ? IRON : STEEL;
  if (baseZ > 0) addSlab(frame, [0, baseZ], IRON, 3 * cm);
  shapes.box(around(0, right), [-front, layerY(frame, -1)], [baseZ, top], color);
  shapes.panel(xs, layerY(frame, 0), zs, shadowOf(color, 0.35));
  for (const row of splitBy(zs, (style < 2 ? 32 : 25) * cm, 5)) {
    shapes.panel(inset(xs, 0.7 * cm), layerY(frame, 1), inset(row, 0.7 * cm), toned(color, 1.05));
    const labelZ = along(row, 0.72);
    shapes.panel(around(0, 5.5 * cm), layerY(frame, 2), around(labelZ, 3 * cm), metal);
    shapes.panel(around(0, 4.6 * cm), layerY(frame, 3), around(labelZ, 2.1 * cm), LINEN);
    shapes.box(
      around(0, style === 3 ? 0.7 * right : 7.5 * cm),
      [layerY(frame, 1), front],
      around(along(row, 0.42), 1.2 * cm),
      metal,
    );
  }
}

export const STORAGE: Readonly<Record<string, Kind>> = {
  "bedside table": framed(
    { sizeM: [0.44, 0.4, 0.55], colors: PAINT_COLORS, matches: "bedside table" },
    buildBedsideTable,
  ),
  "dresser": framed({ sizeM: [1, 0.48, 0.85], colors: PAINT_COLORS }, buildDresser),
  "wardrobe": framed({ sizeM: [1.4, 0.6, 2.05], colors: WOOD_COLORS }, buildWardrobe),
  "sideboard": framed({ sizeM: [1.5, 0.44, 0.8], colors: PAINT_COLORS }, buildSideboard),
  "cabinet": framed({ sizeM: [0.8, 0.45, 0.9], colors: PAINT_COLORS, matches: "cabinet" }, buildCabinet),
  "filing cabinet": framed({
    sizeM: [0.46, 0.6, 1.05],
    colors: ["grey", "grey", "black", "beige", "white", "green", "blue", "red"],
  }, buildFilingCabinet),
};
