import { SLOPE_STRIDE } from "./drawn_faces.ts";

/** Of two faces in one plane, the first is kept, whatever rounding says. */
const TIE_NEARNESS = 1e-9;

/**
 * The nearest face at each pixel, as spans of one face along each row. Nearness is linear along a row, so two faces are
 * compared at the ends of their overlap alone, and the work does not grow with a span's length.
 *
 * A span is kept at `column * height + row` of its first pixel, so that those of an upright edge lie together.
 */
export class SpanBuffer {
  /** The column at which the next span starts. */
  readonly ends: Uint16Array;
  /** The span's place among the drawn faces. */
  readonly faces: Int32Array;
  /** The first column of the face in hand on each row, and the one after its last. */
  readonly lefts: Int32Array;
  readonly rights: Int32Array;
  readonly #width: number;
  readonly #height: number;

  constructor(width: number, height: number) {
    this.#width = width;
    this.#height = height;
    this.ends = new Uint16Array(width * height);
    this.faces = new Int32Array(width * height);
    this.lefts = new Int32Array(height);
    this.rights = new Int32Array(height);
  }

  /** Makes each row one span of backdrop. */
  clear(): void {
    this.ends.fill(this.#width, 0, this.#height);
    this.faces.fill(0, 0, this.#height);
  }

  /** Gives the face in hand every pixel of its rows at which it is the nearest so far. */
  insert(face: number, slopes: Float64Array, top: number, bottom: number): void {
    const { ends, faces, lefts, rights } = this;
    const height = this.#height;
    const perColumn = slopes[face * SLOPE_STRIDE];
    const perRow = slopes[face * SLOPE_STRIDE + 1];
    const atOrigin = slopes[face * SLOPE_STRIDE + 2] - TIE_NEARNESS;
    for (let row = top; row < bottom; row++) {
      const left = lefts[row];
      const right = rights[row];
      if (left >= right) continue;
      let start = 0;
      let end = ends[row];
      while (end <= left) {
        start = end;
        end = ends[(Math.imul(start, height) + row) | 0];
      }
      // The span that this face took last, which grows if the face takes the next pixel too.
      let taken = 0;
      let takenEnd = -1;
      while (true) {
        const span = (Math.imul(start, height) + row) | 0;
        const other = faces[span];
        const at = Math.imul(other, SLOPE_STRIDE);
        const leadPerColumn = perColumn - slopes[at];
        const lead = atOrigin - slopes[at + 2] + row * (perRow - slopes[at + 1]);
        let from = Math.max(start, left);
        let to = Math.min(end, right);
        const leadsFirst = lead + from * leadPerColumn > 0;
        const leadsLast = lead + (to - 1) * leadPerColumn > 0;
        if (leadsFirst || leadsLast) {
          if (leadsFirst !== leadsLast) {
            const crossing = Math.max(from + 1, Math.min(to - 1, Math.ceil(-lead / leadPerColumn) | 0));
            if (leadsFirst) to = crossing;
            else from = crossing;
          }
          if (to < end) {
            const rest = (Math.imul(to, height) + row) | 0;
            ends[rest] = end;
            faces[rest] = other;
          }
          if (from !== takenEnd) {
            ends[span] = from;
            taken = (Math.imul(from, height) + row) | 0;
            faces[taken] = face;
          }
          ends[taken] = to;
          takenEnd = to;
        }
        if (end >= right) break;
        start = end;
        end = ends[(Math.imul(start, height) + row) | 0];
      }
    }
  }
}
