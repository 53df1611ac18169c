import type { Part } from "./mesh.ts";
import type { TreeNode } from "./part_tree.ts";
import { NEAR_M, type View } from "./view.ts";

/** A view that looks so far up or down, or is so wide, sees round itself, and nothing can be culled by bearing. */
const LEAST_FORWARD_SHARE = 0.2;
/** A wall's own pictures and frames stand this far from it at most, and must not be hidden by rounding. */
const SLACK_M = 0.01;

type Box = Pick<TreeNode, "minX" | "minY" | "maxX" | "maxY" | "topM">;

/**
 * Finds the parts that may be seen, on the floor plan. It fans one level ray through each column of the frame, and keeps
 * the nearest wall on each, so that the cost of a frame does not grow with what lies behind walls.
 */
export class Culler {
  readonly #view: View;
  /** The tangent of half the fan's angle; Infinity if there is no culling. */
  readonly #spread: number;
  /** For each ray, 1 over the distance ahead of its nearest wall. */
  readonly #nearness: Float64Array;
  readonly #found: Part[] = [];
  /** Walls this tall hide whatever is no taller. */
  #wallTopM = 0.5;

  constructor(view: View) {
    const forwardShare = view.cosPitch - Math.abs(view.sinPitch) * view.height / 2 / view.focalPx;
    this.#view = view;
    this.#spread = forwardShare < LEAST_FORWARD_SHARE ? Infinity : view.width / 2 / view.focalPx / forwardShare;
    this.#nearness = new Float64Array(view.width);
  }

  /** The parts of a tree that may be seen, roughly from the nearest. The list lasts until the next call. */
  visibleParts(tree: TreeNode | undefined, wallTopM: number): readonly Part[] {
    const found = this.#found;
    this.#wallTopM = this.#view.z < wallTopM ? wallTopM : -Infinity;
    this.#nearness.fill(0);
    found.length = 0;
    if (tree) this.#walk(tree);
    // A wall that was met later may hide a part that was met earlier.
    let kept = 0;
    for (const part of found) if (this.maySee(part)) found[kept++] = part;
    found.length = kept;
    return found;
  }

  /** Whether some of a box lies in the fan, and before the walls that are known. */
  maySee({ minX, minY, maxX, maxY, topM }: Box): boolean {
    const spread = this.#spread;
    if (spread === Infinity) return true;
    const { x, y, cosYaw, sinYaw } = this.#view;
    const toX = (minX + maxX) / 2 - x;
    const toY = (minY + maxY) / 2 - y;
    const halfX = (maxX - minX) / 2;
    const halfY = (maxY - minY) / 2;
    const aheadM = toX * cosYaw + toY * sinYaw;
    const rightM = toX * sinYaw - toY * cosYaw;
    // How far each of the box's two half sides reaches ahead and to the right.
    const aheadOfX = halfX * cosYaw;
    const aheadOfY = halfY * sinYaw;
    const rightOfX = halfX * sinYaw;
    const rightOfY = -halfY * cosYaw;
    const depthM = Math.abs(aheadOfX) + Math.abs(aheadOfY);
    if (aheadM + depthM < 0) return false;
    const toRight = Math.abs(spread * aheadOfX - rightOfX) + Math.abs(spread * aheadOfY - rightOfY);
    const toLeft = Math.abs(spread * aheadOfX + rightOfX) + Math.abs(spread * aheadOfY + rightOfY);
    if (spread * aheadM - rightM + toRight < 0 || spread * aheadM + rightM + toLeft < 0) return false;
    const nearM = aheadM - depthM - SLACK_M;
    if (nearM <= NEAR_M || topM > this.#wallTopM) return true;
    const a = (rightM + rightOfX + rightOfY) / (aheadM + aheadOfX + aheadOfY);
    const b = (rightM + rightOfX - rightOfY) / (aheadM + aheadOfX - aheadOfY);
    const c = (rightM - rightOfX + rightOfY) / (aheadM - aheadOfX + aheadOfY);
    const d = (rightM - rightOfX - rightOfY) / (aheadM - aheadOfX - aheadOfY);
    const nearness = this.#nearness;
    const last = Math.min(nearness.length - 1, Math.ceil(this.#rayAt(Math.max(a, b, c, d)))) | 0;
    const own = 1 / nearM;
    for (let ray = Math.max(0, Math.floor(this.#rayAt(Math.min(a, b, c, d)))) | 0; ray <= last; ray++) {
      if (nearness[ray] < own) return true;
    }
    return false;
  }

  /** The place among the rays of a direction, given as right over ahead. */
  #rayAt(tangent: number): number {
    return (tangent / this.#spread + 1) * this.#nearness.length / 2 - 0.5;
  }

  #walk(node: TreeNode): void {
    if (!this.maySee(node)) return;
    const { part, low, high } = node;
    if (part) {
      if (!part.screen || this.#addScreen(part)) this.#found.push(part);
      return;
    }
    const view = this.#view;
    const isLowNearer = node.isSplitInX ? 2 * view.x < low!.maxX + high!.minX : 2 * view.y < low!.maxY + high!.minY;
    this.#walk(isLowNearer ? low! : high!);
    this.#walk(isLowNearer ? high! : low!);
  }

  /** Lets a stretch of wall hide what is behind it. False if it faces away. */
  #addScreen({ screen, topM }: Part): boolean {
    const { x, y, cosYaw, sinYaw } = this.#view;
    const from = screen![0];
    const to = screen![1];
    const fromAheadM = (from[0] - x) * cosYaw + (from[1] - y) * sinYaw;
    const fromRightM = (from[0] - x) * sinYaw - (from[1] - y) * cosYaw;
    const toAheadM = (to[0] - x) * cosYaw + (to[1] - y) * sinYaw;
    const toRightM = (to[0] - x) * sinYaw - (to[1] - y) * cosYaw;
    const twiceArea = toRightM * fromAheadM - fromRightM * toAheadM;
    if (twiceArea <= 0) return false;
    if (topM < this.#wallTopM || this.#spread === Infinity || Math.max(fromAheadM, toAheadM) <= 0) return true;
    const nearness = this.#nearness;
    const first = fromAheadM > 0 ? Math.max(0, Math.ceil(this.#rayAt(fromRightM / fromAheadM))) : 0;
    const end = Math.min(nearness.length, toAheadM > 0 ? Math.ceil(this.#rayAt(toRightM / toAheadM)) : Infinity);
    // Along a straight wall, nearness is linear in the ray's tangent.
    const perTangent = (fromAheadM - toAheadM) / twiceArea;
    const perRay = perTangent * 2 * this.#spread / nearness.length;
    const atFirstRay = (toRightM - fromRightM) / twiceArea - perTangent * this.#spread + perRay / 2;
    for (let ray = first; ray < end; ray++) {
      const own = atFirstRay + ray * perRay;
      // A wall that is too near to be drawn hides nothing.
      if (own > nearness[ray] && own < 0.5 / NEAR_M) nearness[ray] = own;
    }
    return true;
  }
}
