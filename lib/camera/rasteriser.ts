import { DrawnFaces } from "./drawn_faces.ts";
import { FACE_STRIDE, MAX_CORNERS, type Mesh, type Part, PLANE_STRIDE } from "./mesh.ts";
import { SpanBuffer } from "./span_buffer.ts";
import { NEAR_M, type View } from "./view.ts";

/** Added before a cut to a whole number, it rounds up, and sooner than `Math.ceil` does. */
const ALMOST_ONE = 1 - 2 ** -30;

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
  /** Each corner of the face in hand, four numbers apart: right, down and ahead of the camera. */
  readonly #eyed = new Float64Array(4 * MAX_CORNERS);
  /** Each corner's x and y, where pixels' centres fall on whole numbers. Clipping adds some. */
  readonly #places = new Float64Array(4 * MAX_CORNERS);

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
    const { planes } = mesh;
    const { x, y, z } = view;
    const stride = PLANE_STRIDE | 0;
    this.drawn.makeRoom(part.endFace - part.firstFace);
    for (let face = part.firstFace | 0, endFace = part.endFace | 0; face < endFace; face++) {
      const plane = Math.imul(face, stride);
      const eyeGapM = planes[plane] * x + planes[plane + 1] * y + planes[plane + 2] * z - planes[plane + 3];
      if (eyeGapM > 1e-9) this.#drawFace(mesh, face, part.owner, view);
    }
  }

  #drawFace(mesh: Mesh, face: number, owner: number, view: View): void {
    const count = this.#project(mesh, face, view);
    if (count < 3) return;
    const places = this.#places;
    let minX = places[0];
    let maxX = minX;
    let minY = places[1];
    let maxY = minY;
    for (let i = 1; i < count; i++) {
      const x = places[i << 1];
      const y = places[i << 1 | 1];
      if (x < minX) minX = x;
      else if (x > maxX) maxX = x;
      if (y < minY) minY = y;
      else if (y > maxY) maxY = y;
    }
    const left = pixelAt(minX, this.#width);
    const right = pixelAt(maxX, this.#width);
    if (left === right) return;
    const top = pixelAt(minY, this.#height);
    const bottom = pixelAt(maxY, this.#height);
    if (top === bottom) return;
    this.#traceEdges(count);
    const drawn = this.drawn.add(mesh, face, owner, view, left, right);
    this.spans.insert(drawn, this.drawn.slopes, top, bottom);
  }

  /** Takes up a face, and gives its number of corners. Few faces that are seen share one, so none is kept. */
  #project({ vertices, corners, faces }: Mesh, face: number, view: View): number {
    const eyed = this.#eyed;
    const places = this.#places;
    const { x, y, z, cosYaw, sinYaw, cosPitch, sinPitch, focalPx } = view;
    const middleX = (this.#width - 1) * 0.5;
    const middleY = (this.#height - 1) * 0.5;
    const first = faces[face * FACE_STRIDE];
    const count = (faces[face * FACE_STRIDE + 1] - first) | 0;
    let tooNear = 0;
    for (let i = 0; i < count; i++) {
      const at = Math.imul(corners[(first + i) | 0], 3);
      const toX = vertices[at] - x;
      const toY = vertices[(at + 1) | 0] - y;
      const upM = vertices[(at + 2) | 0] - z;
      const levelM = toX * cosYaw + toY * sinYaw;
      const rightM = toX * sinYaw - toY * cosYaw;
      const downM = levelM * sinPitch - upM * cosPitch;
      const aheadM = levelM * cosPitch + upM * sinPitch;
      const scale = focalPx / aheadM;
      if (aheadM < NEAR_M) tooNear++;
      eyed[i << 2] = rightM;
      eyed[i << 2 | 1] = downM;
      eyed[i << 2 | 2] = aheadM;
      places[i << 1] = middleX + rightM * scale;
      places[i << 1 | 1] = middleY + downM * scale;
    }
    if (tooNear === 0) return count;
    return tooNear === count ? 0 : this.#clip(count, view);
  }

  /** Cuts what is too near off the face in hand, and gives its new number of corners. */
  #clip(count: number, { focalPx }: View): number {
    const eyed = this.#eyed;
    const places = this.#places;
    const middleX = (this.#width - 1) * 0.5;
    const middleY = (this.#height - 1) * 0.5;
    let kept = 0;
    for (let own = 0, last = 4 * (count - 1); own < 4 * count; last = own, own += 4) {
      const isAhead = eyed[own + 2] >= NEAR_M;
      if (isAhead !== eyed[last + 2] >= NEAR_M) {
        // From the end that is ahead, so that two faces cut the edge that they share at the very same point.
        const from = isAhead ? own : last;
        const to = isAhead ? last : own;
        const share = (eyed[from + 2] - NEAR_M) / (eyed[from + 2] - eyed[to + 2]);
        places[kept++] = middleX + (eyed[from] + share * (eyed[to] - eyed[from])) * focalPx / NEAR_M;
        places[kept++] = middleY + (eyed[from + 1] + share * (eyed[to + 1] - eyed[from + 1])) * focalPx / NEAR_M;
      }
      if (isAhead) {
        const scale = focalPx / eyed[own + 2];
        places[kept++] = middleX + eyed[own] * scale;
        places[kept++] = middleY + eyed[own + 1] * scale;
      }
    }
    return kept >> 1;
  }

  /** Notes where the face in hand begins and ends on each row. Edges that run down the frame are on its left. */
  #traceEdges(count: number): void {
    const places = this.#places;
    const width = this.#width | 0;
    const height = this.#height | 0;
    const { edges } = this.spans;
    let own = (count - 1) << 1;
    let ownRow = pixelAt(places[own | 1], height);
    for (let i = 0; i < count; i++) {
      const last = own;
      const lastRow = ownRow;
      own = i << 1;
      ownRow = pixelAt(places[own | 1], height);
      if (ownRow === lastRow) continue;
      const side = (ownRow - lastRow) >>> 31;
      const upper = side === 0 ? last : own;
      const lower = side === 0 ? own : last;
      const top = Math.min(lastRow, ownRow);
      const endAt = Math.max(lastRow, ownRow) << 1;
      const column = pixelAt(places[upper], width);
      if (column === pixelAt(places[lower], width)) {
        for (let at = top << 1 | side; at < endAt; at = (at + 2) | 0) edges[at] = column;
        continue;
      }
      const slope = (places[lower] - places[upper]) / (places[lower | 1] - places[upper | 1]);
      let x = places[upper] + (top - places[upper | 1]) * slope;
      for (let at = top << 1 | side; at < endAt; at = (at + 2) | 0, x += slope) edges[at] = pixelAt(x, width);
    }
  }
}
