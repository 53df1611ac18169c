import { decimal, percent } from "../tables/format.ts";

/** A share that is small but not 0 does not read as 0. */
export function shareText(share: number): string {
  if (share === 0 || share >= 0.01) return percent(share);
  return share < 0.001 ? "<0.1%" : `${decimal(100 * share, 1)}%`;
}
