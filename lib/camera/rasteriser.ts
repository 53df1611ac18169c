import { DrawnFaces } from "./drawn_faces.ts";
import { FACE_STRIDE, MAX_CORNERS, type Mesh, type Part, PLANE_STRIDE } from "./mesh.ts";
import { SpanBuffer } from "./span_buffer.ts";
import { NEAR_M, type View } from "./view.ts";

/** Finds the pixels that each face covers. It reads no colours: the painter does that for what is seen, afterwards. */
export class Rasteriser {
  readonly spans: SpanBuffer;
  readonly drawn = new DrawnFaces();
  readonly #width: number;
  readonly #height: number;
  /** The face in hand, in pixels. */
  readonly #xs = new Float64Array(MAX_CORNERS + 2);
  readonly #ys = new Float64Array(MAX_CORNERS + 2);
  /** Each vertex of the part in hand: right, down and ahead of the camera, and then its x and y in pixels. */
  #projected = new Float64Array(5 * 1024);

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
    const { firstVertex, endFace } = part;
    const isWhollyAhead = this.#project(mesh.vertices, part, view);
    const projected = this.#projected;
    const xs = this.#xs;
    const ys = this.#ys;
    this.drawn.makeRoom(endFace - part.firstFace);
    for (let face = part.firstFace; face < endFace; face++) {
      const plane = face * PLANE_STRIDE;
      const eyeGapM = planes[plane] * eyeX + planes[plane + 1] * eyeY + planes[plane + 2] * eyeZ - planes[plane + 3];
      if (eyeGapM <= 1e-9) continue;
      const first = faces[face * FACE_STRIDE];
      let count = faces[face * FACE_STRIDE + 1] - first;
      if (isWhollyAhead) {
        for (let i = 0; i < count; i++) {
          const at = 5 * (corners[first + i] - firstVertex);
          xs[i] = projected[at + 3];
          ys[i] = projected[at + 4];
        }
      } else count = this.#clip(corners, first, count, firstVertex, view.focalPx);
      if (count < 3) continue;
      let minX = xs[0];
      let maxX = minX;
      let minY = ys[0];
      let maxY = minY;
      for (let i = 1; i < count; i++) {
        const x = xs[i];
        const y = ys[i];
        if (x < minX) minX = x;
        else if (x > maxX) maxX = x;
        if (y < minY) minY = y;
        else if (y > maxY) maxY = y;
      }
      const top = this.#row(minY);
      const bottom = this.#row(maxY);
      const left = this.#column(minX);
      const right = this.#column(maxX);
      if (top === bottom || left === right) continue;
      this.#traceEdges(count);
      const drawn = this.drawn.add(mesh, face, part.owner, view, left, right);
      this.spans.insert(drawn, this.drawn.slopes, top, bottom);
    }
  }

  /** The first row whose pixels' centres lie at or below a height, within the frame. */
  #row(y: number): number {
    return y <= 0 ? 0 : y >= this.#height ? this.#height : Math.ceil(y) | 0;
  }

  #column(x: number): number {
    return x <= 0 ? 0 : x >= this.#width ? this.#width : Math.ceil(x) | 0;
  }

  /** Pixels' centres fall on whole numbers. Tells whether no vertex is too near to be drawn. */
  #project(vertices: Float64Array, { firstVertex, endVertex }: Part, view: View): boolean {
    const count = endVertex - firstVertex;
    if (5 * count > this.#projected.length) this.#projected = new Float64Array(10 * count);
    const projected = this.#projected;
    const { x, y, z, cosYaw, sinYaw, cosPitch, sinPitch, focalPx } = view;
    const middleX = (this.#width - 1) / 2;
    const middleY = (this.#height - 1) / 2;
    let isWhollyAhead = true;
    for (let from = 3 * firstVertex, at = 0; at < 5 * count; from += 3, at += 5) {
      const toX = vertices[from] - x;
      const toY = vertices[from + 1] - y;
      const upM = vertices[from + 2] - z;
      const levelM = toX * cosYaw + toY * sinYaw;
      const rightM = toX * sinYaw - toY * cosYaw;
      const downM = levelM * sinPitch - upM * cosPitch;
      const aheadM = levelM * cosPitch + upM * sinPitch;
      const scale = focalPx / aheadM;
      if (aheadM < NEAR_M) isWhollyAhead = false;
      projected[at] = rightM;
      projected[at + 1] = downM;
      projected[at + 2] = aheadM;
      projected[at + 3] = middleX + rightM * scale;
      projected[at + 4] = middleY + downM * scale;
    }
    return isWhollyAhead;
  }

  /** Takes up a face without what is too near, and gives its number of corners. */
  #clip(corners: Int32Array, first: number, count: number, firstVertex: number, focalPx: number): number {
    const projected = this.#projected;
    let kept = 0;
    let last = 5 * (corners[first + count - 1] - firstVertex);
    for (let i = 0; i < count; i++) {
      const own = 5 * (corners[first + i] - firstVertex);
      const isAhead = projected[own + 2] >= NEAR_M;
      if (isAhead !== projected[last + 2] >= NEAR_M) {
        // From the end that is ahead, so that two faces cut the edge that they share at the very same point.
        const from = isAhead ? own : last;
        const to = isAhead ? last : own;
        const share = (projected[from + 2] - NEAR_M) / (projected[from + 2] - projected[to + 2]);
        const rightM = projected[from] + share * (projected[to] - projected[from]);
        const downM = projected[from + 1] + share * (projected[to + 1] - projected[from + 1]);
        this.#xs[kept] = (this.#width - 1) / 2 + rightM * focalPx / NEAR_M;
        this.#ys[kept++] = (this.#height - 1) / 2 + downM * focalPx / NEAR_M;
      }
      if (isAhead) {
        this.#xs[kept] = projected[own + 3];
        this.#ys[kept++] = projected[own + 4];
      }
      last = own;
    }
    return kept;
  }

  /** Notes where the face in hand begins and ends on each row. Edges that run down the frame are on its left. */
  #traceEdges(count: number): void {
    const xs = this.#xs;
    const ys = this.#ys;
    const width = this.#width;
    for (let i = 0, last = count - 1; i < count; last = i++) {
      const isLeft = ys[i] > ys[last];
      const upper = isLeft ? last : i;
      const lower = isLeft ? i : last;
      const top = this.#row(ys[upper]);
      const bottom = this.#row(ys[lower]);
      if (top === bottom) continue;
      const ends = isLeft ? this.spans.lefts : this.spans.rights;
      const slope = (xs[lower] - xs[upper]) / (ys[lower] - ys[upper]);
      let x = xs[upper] + (top - ys[upper]) * slope;
      for (let row = top; row < bottom; row++, x += slope) ends[row] = x <= 0 ? 0 : x >= width ? width : Math.ceil(x);
    }
  }
}
