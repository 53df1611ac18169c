import type { Point } from "../geometry/mod.ts";

export type Vector = readonly [number, number, number];

/** A colour as `0xRRGGBB`. */
export type Rgb = number;

/** What a face is painted with. */
export interface Paint {
  readonly color: Rgb;
  /** For a floor, its place in the list of patterns, from 1. */
  readonly pattern?: number;
}

/** Faces that are culled together: a piece of furniture, a stretch of wall, or some floor. */
export interface Part {
  /** Its place in the scene's list of what can be seen. */
  readonly owner: number;
  readonly firstVertex: number;
  readonly endVertex: number;
  readonly firstFace: number;
  readonly endFace: number;
  readonly minX: number;
  readonly minY: number;
  readonly maxX: number;
  readonly maxY: number;
  readonly topM: number;
  /** Where it hides all that is behind it, from the floor to its top. It faces to the right of this line. */
  readonly screen: readonly [Point, Point] | undefined;
}

/** A face's plane `n · p = d` as `nx, ny, nz, d`, and its shade `g · p + s` as `gx, gy, gz, s`. */
export const PLANE_STRIDE = 8;
/** A face's first corner, its end corner, its colour as a pixel's bytes, and its pattern. */
export const FACE_STRIDE = 4;
export const MAX_CORNERS = 32;
/** The shade at which a face has its paint's own colour. */
export const FULL_SHADE = 256;

/** Flat, convex faces with their light baked in. Each is seen from the side on which its corners run anticlockwise. */
export interface Mesh {
  /** x, y and z in turn. */
  readonly vertices: Float64Array;
  /** The vertex at each corner of each face. */
  readonly corners: Int32Array;
  readonly planes: Float64Array;
  readonly faces: Int32Array;
  readonly parts: readonly Part[];
}

/** A colour as the bytes of a pixel, with no alpha. */
export function toPixel(color: Rgb): number {
  return (color >> 16) | (color & 0xff00) | ((color & 0xff) << 16);
}

export class MeshBuilder {
  readonly #vertices: number[] = [];
  readonly #corners: number[] = [];
  readonly #planes: number[] = [];
  readonly #faces: number[] = [];
  readonly #parts: Part[] = [];

  /** Adds a vertex to the part in hand, and gives its index. */
  vertex(x: number, y: number, z: number): number {
    return this.#vertices.push(x, y, z) / 3 - 1;
  }

  /** Adds a face, unless it has no area. `shades` has the light at each corner, from 0 to 1. */
  face(corners: readonly number[], shades: readonly number[], { color, pattern = 0 }: Paint): void {
    const [plane, gradient] = this.#fit(corners, shades);
    if (!plane) return;
    this.#planes.push(...plane, ...gradient!);
    this.#faces.push(this.#corners.length, this.#corners.push(...corners), toPixel(color), pattern);
  }

  /** The same from points, which no other face shares. */
  polygon(points: readonly Vector[], shades: readonly number[] | number, paint: Paint): void {
    const corners = points.map(([x, y, z]) => this.vertex(x, y, z));
    this.face(corners, typeof shades === "number" ? points.map(() => shades) : shades, paint);
  }

  /** Makes a part of all that was added since the last. */
  endPart(owner: number, screen?: Part["screen"]): void {
    const vertices = this.#vertices;
    const { endVertex: firstVertex = 0, endFace: firstFace = 0 } = this.#parts.at(-1) ?? {};
    let [minX, minY, maxX, maxY, topM] = [Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    for (let at = 3 * firstVertex; at < vertices.length; at += 3) {
      minX = Math.min(minX, vertices[at]);
      maxX = Math.max(maxX, vertices[at]);
      minY = Math.min(minY, vertices[at + 1]);
      maxY = Math.max(maxY, vertices[at + 1]);
      topM = Math.max(topM, vertices[at + 2]);
    }
    const endVertex = vertices.length / 3;
    const endFace = this.#faces.length / FACE_STRIDE;
    if (endFace === firstFace) vertices.length = 3 * firstVertex;
    else this.#parts.push({ owner, firstVertex, endVertex, firstFace, endFace, minX, minY, maxX, maxY, topM, screen });
  }

  build(): Mesh {
    return {
      vertices: Float64Array.from(this.#vertices),
      corners: Int32Array.from(this.#corners),
      planes: Float64Array.from(this.#planes),
      faces: Int32Array.from(this.#faces),
      parts: this.#parts,
    };
  }

  /** A face's plane by Newell's method, and the mean gradient of its shade by Green's theorem. */
  #fit(corners: readonly number[], shades: readonly number[]): [plane?: number[], gradient?: number[]] {
    const vertices = this.#vertices;
    const count = corners.length;
    let [middleX, middleY, middleZ, meanShade] = [0, 0, 0, 0];
    for (let i = 0; i < count; i++) {
      middleX += vertices[3 * corners[i]] / count;
      middleY += vertices[3 * corners[i] + 1] / count;
      middleZ += vertices[3 * corners[i] + 2] / count;
      meanShade += Math.min(1, shades[i]) / count;
    }
    let [nx, ny, nz, sumX, sumY, sumZ] = [0, 0, 0, 0, 0, 0];
    for (let i = 0; i < count; i++) {
      const j = (i + 1) % count;
      const ax = vertices[3 * corners[i]] - middleX;
      const ay = vertices[3 * corners[i] + 1] - middleY;
      const az = vertices[3 * corners[i] + 2] - middleZ;
      const bx = vertices[3 * corners[j]] - middleX;
      const by = vertices[3 * corners[j] + 1] - middleY;
      const bz = vertices[3 * corners[j] + 2] - middleZ;
      const shade = Math.min(1, shades[i]) + Math.min(1, shades[j]);
      nx += ay * bz - az * by;
      ny += az * bx - ax * bz;
      nz += ax * by - ay * bx;
      sumX += shade * (bx - ax);
      sumY += shade * (by - ay);
      sumZ += shade * (bz - az);
    }
    const twiceArea = Math.sqrt(nx * nx + ny * ny + nz * nz);
    if (!(twiceArea > 1e-10)) return [];
    nx /= twiceArea;
    ny /= twiceArea;
    // A face is painted sooner if it is exactly upright, which rounding must not undo.
    nz = Math.abs(nz) < 1e-11 * twiceArea ? 0 : nz / twiceArea;
    const gx = (sumY * nz - sumZ * ny) / twiceArea;
    const gy = (sumZ * nx - sumX * nz) / twiceArea;
    const gz = (sumX * ny - sumY * nx) / twiceArea;
    // The rasteriser does not clamp, so the slope is eased until every corner's shade lies from 0 to 1.
    let scale = FULL_SHADE;
    for (const corner of corners) {
      const at = 3 * corner;
      const rise = gx * (vertices[at] - middleX) + gy * (vertices[at + 1] - middleY) +
        gz * (vertices[at + 2] - middleZ);
      const room = rise > 0 ? 1 - meanShade : meanShade;
      if (Math.abs(rise) > 1e-9) scale = Math.min(scale, FULL_SHADE * Math.max(0, room) / Math.abs(rise));
    }
    const offset = FULL_SHADE * meanShade - scale * (gx * middleX + gy * middleY + gz * middleZ);
    return [[nx, ny, nz, nx * middleX + ny * middleY + nz * middleZ], [scale * gx, scale * gy, scale * gz, offset]];
  }
}
