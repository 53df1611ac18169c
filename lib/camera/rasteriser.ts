import { DrawnFaces } from "./drawn_faces.ts";
import { FACE_STRIDE, MAX_CORNERS, type Mesh, type Part, PLANE_STRIDE } from "./mesh.ts";
import { SpanBuffer } from "./span_buffer.ts";
import { NEAR_M, type View } from "./view.ts";

/** Added before a cut to a whole number, it rounds up, and sooner than `Math.ceil` does. */
const ALMOST_ONE = 1 - 2 ** -30;
/** Clipping adds two vertices to a face, or a few more if rounding has bent it. */
const SPARE_VERTICES = MAX_CORNERS;

/** The first pixel whose centre lies at or after a place, from 0 to `count`. */
function pixelAt(place: number, count: number): number {
  return place <= 0 ? 0 : place >= count ? count : (place + ALMOST_ONE) | 0;
}

/** Finds the pixels that each face covers. It reads no colours: the painter does that for what is seen, afterwards. */
export class Rasteriser {
  readonly spans: SpanBuffer;
  readonly drawn = new DrawnFaces();
  readonly #width: number;
  readonly #height: number;
  /** The vertices of a face that has been clipped. */
  readonly #clipped = new Int32Array(2 * MAX_CORNERS);
  /** Each vertex of the part in hand: right, down and ahead of the camera. */
  #eyed = new Float64Array(3 * 1024);
  /** Its x and y, where pixels' centres fall on whole numbers. */
  #places = new Float64Array(2 * 1024);
  /** The first column and row at or after it. */
  #pixels = new Int32Array(2 * 1024);

  constructor(width: number, height: number) {
    this.#width = width;
    this.#height = height;
    this.spans = new SpanBuffer(width, height);
  }

  clear(): void {
    this.spans.clear();
    this.drawn.clear();
  }

  draw(mesh: Mesh, part: Part, view: View): void {
    const { planes, faces, corners } = mesh;
    const { x: eyeX, y: eyeY, z: eyeZ } = view;
    const firstVertex = part.firstVertex | 0;
    const endFace = part.endFace | 0;
    const isWhollyAhead = this.#project(mesh.vertices, part, view);
    const pixels = this.#pixels;
    const ring = isWhollyAhead ? corners : this.#clipped;
    this.drawn.makeRoom(endFace - part.firstFace);
    for (let face = part.firstFace | 0; face < endFace; face++) {
      const plane = face * PLANE_STRIDE;
      const eyeGapM = planes[plane] * eyeX + planes[plane + 1] * eyeY + planes[plane + 2] * eyeZ - planes[plane + 3];
      if (eyeGapM <= 1e-9) continue;
      let first = faces[face * FACE_STRIDE];
      let end = faces[face * FACE_STRIDE + 1];
      if (!isWhollyAhead) {
        end = this.#clip(corners, first, end, part, view.focalPx);
        first = 0;
      }
      let left = this.#width | 0;
      let right = 0;
      let top = this.#height | 0;
      let bottom = 0;
      for (let i = first; i < end; i++) {
        const at = (ring[i] - firstVertex) << 1;
        const column = pixels[at];
        const row = pixels[at + 1];
        left = Math.min(left, column);
        right = Math.max(right, column);
        top = Math.min(top, row);
        bottom = Math.max(bottom, row);
      }
      if (top >= bottom || left >= right) continue;
      this.#traceEdges(ring, first, end, firstVertex);
      const drawn = this.drawn.add(mesh, face, part.owner, view, left, right);
      this.spans.insert(drawn, this.drawn.slopes, top, bottom);
    }
  }

  /** Takes up a part's vertices, and tells whether none is too near to be drawn. */
  #project(vertices: Float64Array, { firstVertex, endVertex }: Part, view: View): boolean {
    const count = (endVertex - firstVertex) | 0;
    if (2 * (count + SPARE_VERTICES) > this.#places.length) {
      this.#eyed = new Float64Array(6 * count);
      this.#places = new Float64Array(4 * count);
      this.#pixels = new Int32Array(4 * count);
    }
    const eyed = this.#eyed;
    const { x, y, z, cosYaw, sinYaw, cosPitch, sinPitch, focalPx } = view;
    let isWhollyAhead = true;
    for (let vertex = 0, from = 3 * firstVertex | 0; vertex < count; vertex++, from += 3) {
      const toX = vertices[from] - x;
      const toY = vertices[from + 1] - y;
      const upM = vertices[from + 2] - z;
      const levelM = toX * cosYaw + toY * sinYaw;
      const rightM = toX * sinYaw - toY * cosYaw;
      const downM = levelM * sinPitch - upM * cosPitch;
      const aheadM = levelM * cosPitch + upM * sinPitch;
      const scale = focalPx / aheadM;
      if (aheadM < NEAR_M) isWhollyAhead = false;
      eyed[3 * vertex] = rightM;
      eyed[3 * vertex + 1] = downM;
      eyed[3 * vertex + 2] = aheadM;
      this.#place(vertex, rightM * scale, downM * scale);
    }
    return isWhollyAhead;
  }

  /** Puts a vertex some pixels from the frame's middle. */
  #place(vertex: number, rightPx: number, downPx: number): void {
    const x = (this.#width - 1) * 0.5 + rightPx;
    const y = (this.#height - 1) * 0.5 + downPx;
    const at = vertex << 1;
    this.#places[at] = x;
    this.#places[at + 1] = y;
    this.#pixels[at] = pixelAt(x, this.#width);
    this.#pixels[at + 1] = pixelAt(y, this.#height);
  }

  /** Cuts off what is too near of a face, with new vertices after the part's own. Gives its number of corners. */
  #clip(corners: Int32Array, first: number, end: number, { firstVertex, endVertex }: Part, focalPx: number): number {
    const eyed = this.#eyed;
    let kept = 0;
    let spare = endVertex;
    let last = 3 * (corners[end - 1] - firstVertex);
    for (let i = first; i < end; i++) {
      const own = 3 * (corners[i] - firstVertex);
      const isAhead = eyed[own + 2] >= NEAR_M;
      if (isAhead !== eyed[last + 2] >= NEAR_M) {
        // From the end that is ahead, so that two faces cut the edge that they share at the very same point.
        const from = isAhead ? own : last;
        const to = isAhead ? last : own;
        const share = (eyed[from + 2] - NEAR_M) / (eyed[from + 2] - eyed[to + 2]);
        const rightM = eyed[from] + share * (eyed[to] - eyed[from]);
        const downM = eyed[from + 1] + share * (eyed[to + 1] - eyed[from + 1]);
        this.#place(spare - firstVertex, rightM * focalPx / NEAR_M, downM * focalPx / NEAR_M);
        this.#clipped[kept++] = spare++;
      }
      if (isAhead) this.#clipped[kept++] = corners[i];
      last = own;
    }
    return kept;
  }

  /** Notes where a face begins and ends on each row. Edges that run down the frame are on its left. */
  #traceEdges(ring: Int32Array, first: number, end: number, firstVertex: number): void {
    const places = this.#places;
    const pixels = this.#pixels;
    const width = this.#width | 0;
    const { edges } = this.spans;
    let own = (ring[end - 1] - firstVertex) << 1;
    for (let i = first; i < end; i++) {
      const last = own;
      own = (ring[i] - firstVertex) << 1;
      const fallRows = pixels[own + 1] - pixels[last + 1];
      if (fallRows === 0) continue;
      const side = fallRows >>> 31;
      const upper = side === 0 ? last : own;
      const lower = side === 0 ? own : last;
      const top = pixels[upper + 1];
      const bottom = pixels[lower + 1];
      const column = pixels[upper];
      if (column === pixels[lower]) {
        for (let row = top; row < bottom; row++) edges[row << 1 | side] = column;
        continue;
      }
      const slope = (places[lower] - places[upper]) / (places[lower + 1] - places[upper + 1]);
      let x = places[upper] + (top - places[upper + 1]) * slope;
      for (let row = top; row < bottom; row++, x += slope) edges[row << 1 | side] = pixelAt(x, width);
    }
  }
}
