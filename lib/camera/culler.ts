import type { Part } from "./mesh.ts";
import { BOX_STRIDE, LINK_STRIDE, type PartTree, SCREEN_STRIDE, SPLIT } from "./part_tree.ts";
import { NEAR_M, type View } from "./view.ts";

/** A view that looks so far up or down, or is so wide, sees round itself, and nothing can be culled by bearing. */
const LEAST_FORWARD_SHARE = 0.2;
/** A wall's own pictures and frames stand this far from it at most, and must not be hidden by rounding. */
const SLACK_M = 0.01;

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
  /** The nodes of the parts that the walk has met. */
  readonly #found: number[] = [];
  /** Walls this tall hide whatever is no taller. */
  #wallTopM = 0.5;

  constructor(view: View) {
    const forwardShare = view.cosPitch - Math.abs(view.sinPitch) * view.height / 2 / view.focalPx;
    this.#view = view;
    this.#spread = forwardShare < LEAST_FORWARD_SHARE ? Infinity : view.width / 2 / view.focalPx / forwardShare;
    this.#nearness = new Float64Array(view.width);
  }

  /** The parts of a tree that may be seen, roughly from the nearest. */
  visibleParts(tree: PartTree, wallTopM: number): Part[] {
    const { parts, boxes, links } = tree;
    this.#wallTopM = this.#view.z < wallTopM ? wallTopM : -Infinity;
    this.#nearness.fill(0);
    this.#found.length = 0;
    if (parts.length > 0) this.#walk(tree, 0);
    // A wall that was met later may hide a part that was met earlier.
    return this.#found.filter((node) => this.maySee(boxes, node)).map((node) => parts[links[node * LINK_STRIDE + 1]]);
  }

  /** Whether some of one of a list of boxes lies in the fan, and before the walls that are known. */
  maySee(boxes: Float64Array, box: number): boolean {
    const spread = this.#spread;
    if (spread === Infinity) return true;
    const { x, y, cosYaw, sinYaw } = this.#view;
    const at = box * BOX_STRIDE;
    const toX = boxes[at] - x;
    const toY = boxes[at + 1] - y;
    const halfX = boxes[at + 2];
    const halfY = boxes[at + 3];
    const topM = boxes[at + 4];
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
    for (let ray = this.#rayAt(Math.min(a, b, c, d)) | 0; ray <= last; ray++) {
      if (nearness[ray] < own) return true;
    }
    return false;
  }

  /** The place among the rays of a direction, given as right over ahead, from 0 to their number. */
  #rayAt(tangent: number): number {
    const rays = this.#nearness.length;
    const place = (tangent / this.#spread + 1) * rays * 0.5 - 0.5;
    return place < 0 ? 0 : place > rays ? rays : place;
  }

  #walk(tree: PartTree, node: number): void {
    const { boxes, links } = tree;
    if (!this.maySee(boxes, node)) return;
    const split = links[node * LINK_STRIDE];
    const link = links[node * LINK_STRIDE + 1];
    if (split >= SPLIT.part) {
      const topM = boxes[node * BOX_STRIDE + 4];
      if (split === SPLIT.part || this.#addScreen(tree.screens, link * SCREEN_STRIDE, topM)) this.#found.push(node);
      return;
    }
    const low = (node + 1) * BOX_STRIDE + split;
    const high = link * BOX_STRIDE + split;
    const betweenM = (boxes[low] + boxes[low + 2] + boxes[high] - boxes[high + 2]) / 2;
    const isLowNearer = (split === SPLIT.inX ? this.#view.x : this.#view.y) < betweenM;
    this.#walk(tree, isLowNearer ? node + 1 : link);
    this.#walk(tree, isLowNearer ? link : node + 1);
  }

  /** Lets a stretch of wall hide what is behind it. False if it faces away. */
  #addScreen(screens: Float64Array, at: number, topM: number): boolean {
    const { x, y, cosYaw, sinYaw } = this.#view;
    const fromAheadM = (screens[at] - x) * cosYaw + (screens[at + 1] - y) * sinYaw;
    const fromRightM = (screens[at] - x) * sinYaw - (screens[at + 1] - y) * cosYaw;
    const toAheadM = (screens[at + 2] - x) * cosYaw + (screens[at + 3] - y) * sinYaw;
    const toRightM = (screens[at + 2] - x) * sinYaw - (screens[at + 3] - y) * cosYaw;
    const twiceArea = toRightM * fromAheadM - fromRightM * toAheadM;
    if (twiceArea <= 0) return false;
    if (topM < this.#wallTopM || this.#spread === Infinity || Math.max(fromAheadM, toAheadM) <= 0) return true;
    const nearness = this.#nearness;
    const first = fromAheadM > 0 ? Math.ceil(this.#rayAt(fromRightM / fromAheadM)) | 0 : 0;
    const end = toAheadM > 0 ? Math.ceil(this.#rayAt(toRightM / toAheadM)) | 0 : nearness.length;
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
