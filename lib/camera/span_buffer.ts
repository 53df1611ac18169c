import { SLOPE_STRIDE } from "./drawn_faces.ts";

/** Of two faces in one plane, the first is kept, whatever rounding says. */
const TIE_NEARNESS = 1e-9;

/** Where the span that starts at a pixel is kept. Those along an upright edge lie together. */
export function spanAt(column: number, row: number, height: number): number {
  return (Math.imul(column, height) + row) << 1;
}

/** Where a pixel's bit is kept, in a word of 32 columns. */
function wordAt(column: number, row: number, height: number): number {
  return (Math.imul(column >> 5, height) + row) | 0;
}

/**
 * The nearest face at each pixel, as spans of one face along each row. Nearness is linear along a row, so two faces are
 * compared at the ends of their overlap alone, and the work does not grow with a span's length.
 *
 * Each `| 0` tells V8 that a number is whole, which spares it a check on every turn of a loop.
 */
export class SpanBuffer {
  /** For each span, the column at which the next starts, and its own place among the drawn faces. */
  readonly spans: Int32Array;
  /** For each row, the first column of the face in hand, and the one after its last. */
  readonly edges: Int32Array;
  /** A bit for each pixel at which a span starts. */
  readonly #starts: Int32Array;
  readonly #width: number;
  readonly #height: number;

  constructor(width: number, height: number) {
    this.#width = width;
    this.#height = height;
    this.spans = new Int32Array(2 * width * height);
    this.edges = new Int32Array(2 * height);
    this.#starts = new Int32Array(Math.ceil(width / 32) * height);
  }

  /** Makes each row one span of backdrop. */
  clear(): void {
    this.#starts.fill(0);
    for (let row = 0; row < this.#height; row++) {
      this.spans[2 * row] = this.#width;
      this.spans[2 * row + 1] = 0;
      this.#starts[row] = 1;
    }
  }

  /** Gives the face in hand every pixel of its rows at which it is the nearest so far. */
  insert(face: number, slopes: Float64Array, top: number, bottom: number): void {
    const { spans, edges } = this;
    const starts = this.#starts;
    const height = this.#height | 0;
    const stride = SLOPE_STRIDE | 0;
    const perColumn = slopes[face * stride];
    const perRow = slopes[face * stride + 1];
    const atOrigin = slopes[face * stride + 2] - TIE_NEARNESS;
    for (let row = top | 0, endRow = bottom | 0; row < endRow; row++) {
      const left = edges[row << 1];
      const right = edges[row << 1 | 1];
      if (left >= right) continue;
      let lastInWord = left | 31;
      let bits = starts[wordAt(left, row, height)] & ~(-2 << left);
      while (bits === 0) {
        lastInWord = (lastInWord - 32) | 0;
        bits = starts[wordAt(lastInWord, row, height)];
      }
      // The span that this face took last, which grows if the face takes the next pixel too.
      let taken = 0;
      let takenEnd = -1;
      for (let start = (lastInWord - Math.clz32(bits)) | 0, end = 0; start < right; start = end) {
        const span = spanAt(start, row, height);
        const other = spans[span | 1];
        end = spans[span];
        let from = Math.max(start, left);
        let to = Math.min(end, right);
        if (other !== 0) {
          const at = Math.imul(other, stride);
          const leadPerColumn = perColumn - slopes[at];
          const lead = atOrigin - slopes[(at + 2) | 0] + row * (perRow - slopes[(at + 1) | 0]);
          const lastLead = lead + (to - 1) * leadPerColumn;
          if (lead + from * leadPerColumn <= 0) {
            if (lastLead <= 0) continue;
            from = crossingOf(lead, leadPerColumn, from, to);
          } else if (lastLead <= 0) to = crossingOf(lead, leadPerColumn, from, to);
        }
        if (to < end) {
          const rest = spanAt(to, row, height);
          spans[rest] = end;
          spans[rest | 1] = other;
          starts[wordAt(to, row, height)] |= 1 << to;
        }
        if (from === takenEnd) starts[wordAt(from, row, height)] &= ~(1 << from);
        else {
          spans[span] = from;
          taken = spanAt(from, row, height);
          spans[taken | 1] = face;
          starts[wordAt(from, row, height)] |= 1 << from;
        }
        spans[taken] = to;
        takenEnd = to;
      }
    }
  }
}

/** The first column after one face has passed through another, which leaves each a pixel at least. */
function crossingOf(lead: number, leadPerColumn: number, from: number, to: number): number {
  return Math.max(from + 1, Math.min(to - 1, Math.ceil(-lead / leadPerColumn) | 0)) | 0;
}
