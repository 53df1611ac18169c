import type { Part } from "./mesh.ts";

/** A box on the floor plan, as the x and y of its middle, half its size in x and in y, and the height of its top. */
export const BOX_STRIDE = 5;
/** A screen's two ends, as x and y in turn. */
export const SCREEN_STRIDE = 4;
/** A node's split, and then the place of its part, or else the node of its high half. Its low half is the next node. */
export const LINK_STRIDE = 2;
/** How a node is split. The low half lies more toward -x or -y. */
export const SPLIT = { inX: 0, inY: 1, part: 2, screen: 3 } as const;

/** A bounding volume hierarchy. It lies in flat arrays, as a walk through objects mostly waits for memory. */
export interface PartTree {
  readonly parts: readonly Part[];
  readonly boxes: Float64Array;
  readonly links: Int32Array;
  /** For each part that has one. */
  readonly screens: Float64Array;
}

function boxOf(parts: readonly Part[]): number[] {
  let [minX, minY, maxX, maxY, topM] = [Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  for (const part of parts) {
    minX = Math.min(minX, part.minX);
    minY = Math.min(minY, part.minY);
    maxX = Math.max(maxX, part.maxX);
    maxY = Math.max(maxY, part.maxY);
    topM = Math.max(topM, part.topM);
  }
  return [(minX + maxX) / 2, (minY + maxY) / 2, (maxX - minX) / 2, (maxY - minY) / 2, topM];
}

/** Splits at the median along the longer side. */
export function partTree(all: readonly Part[]): PartTree {
  const nodes = Math.max(0, 2 * all.length - 1);
  const parts: Part[] = [];
  const boxes = new Float64Array(nodes * BOX_STRIDE);
  const links = new Int32Array(nodes * LINK_STRIDE);
  const screens = new Float64Array(all.length * SCREEN_STRIDE);
  const add = (node: number, held: readonly Part[]): void => {
    const box = boxOf(held);
    boxes.set(box, node * BOX_STRIDE);
    if (held.length === 1) {
      const { screen } = held[0];
      links.set([screen ? SPLIT.screen : SPLIT.part, parts.length], node * LINK_STRIDE);
      if (screen) screens.set([...screen[0], ...screen[1]], parts.length * SCREEN_STRIDE);
      parts.push(held[0]);
      return;
    }
    const isInX = box[2] > box[3];
    const middleOf = (part: Part): number => isInX ? part.minX + part.maxX : part.minY + part.maxY;
    const sorted = held.toSorted((a, b) => middleOf(a) - middleOf(b));
    const lowCount = held.length >> 1;
    const high = node + 2 * lowCount;
    links.set([isInX ? SPLIT.inX : SPLIT.inY, high], node * LINK_STRIDE);
    add(node + 1, sorted.slice(0, lowCount));
    add(high, sorted.slice(lowCount));
  };
  if (nodes > 0) add(0, all);
  return { parts, boxes, links, screens };
}
