import type { Part } from "./mesh.ts";

/** A box on the floor plan that holds one part, or two smaller boxes. */
export interface TreeNode {
  readonly minX: number;
  readonly minY: number;
  readonly maxX: number;
  readonly maxY: number;
  readonly topM: number;
  readonly part: Part | undefined;
  /** The halves, of which `low` lies more toward -x if `isSplitInX`, and else toward -y. */
  readonly low: TreeNode | undefined;
  readonly high: TreeNode | undefined;
  readonly isSplitInX: boolean;
}

/** A bounding volume hierarchy, split at the median along the longer side. */
export function partTree(parts: readonly Part[]): TreeNode | undefined {
  if (parts.length === 0) return undefined;
  let [minX, minY, maxX, maxY, topM] = [Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  for (const part of parts) {
    minX = Math.min(minX, part.minX);
    minY = Math.min(minY, part.minY);
    maxX = Math.max(maxX, part.maxX);
    maxY = Math.max(maxY, part.maxY);
    topM = Math.max(topM, part.topM);
  }
  const isSplitInX = maxX - minX > maxY - minY;
  if (parts.length === 1) {
    return { minX, minY, maxX, maxY, topM, part: parts[0], low: undefined, high: undefined, isSplitInX };
  }
  const middleOf = (part: Part): number => isSplitInX ? part.minX + part.maxX : part.minY + part.maxY;
  const sorted = parts.toSorted((a, b) => middleOf(a) - middleOf(b));
  const low = partTree(sorted.slice(0, parts.length >> 1));
  const high = partTree(sorted.slice(parts.length >> 1));
  return { minX, minY, maxX, maxY, topM, part: undefined, low, high, isSplitInX };
}
