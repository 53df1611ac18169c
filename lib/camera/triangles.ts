import type { Bounds } from "../geometry/mod.ts";
import { FACE_STRIDE, type Mesh, type Rgb, toPixel } from "./mesh.ts";
import type { Stage, Thing } from "./stage.ts";

/** For each colour, x, y and z at each corner of each triangle. Corners run anticlockwise as seen from outside. */
export type Triangles = Map<Rgb, number[]>;

/** The ground lies this far under the rooms' own floors, so that a depth buffer can tell them apart. */
const GROUND_M = -0.002;

function addFan(triangles: Triangles, color: Rgb, corners: readonly (readonly number[])[]): void {
  const positions = triangles.getOrInsert(color, []);
  for (let i = 2; i < corners.length; i++) positions.push(...corners[0], ...corners[i - 1], ...corners[i]);
}

function addMesh(byOwner: readonly Triangles[], { vertices, corners, faces, parts }: Mesh): void {
  for (const { owner, firstFace, endFace } of parts) {
    for (let at = FACE_STRIDE * firstFace; at < FACE_STRIDE * endFace; at += FACE_STRIDE) {
      const points = Array.from(
        corners.subarray(faces[at], faces[at + 1]),
        (vertex) => [...vertices.subarray(3 * vertex, 3 * vertex + 3)],
      );
      // The swap of red and blue undoes itself.
      addFan(byOwner[owner], toPixel(faces[at + 2]), points);
    }
  }
}

/** A stage for other renderers, without its light, patterns and movers. Its endless floor and ceiling are cut off. */
export function trianglesOf(stage: Stage, [minX, minY, maxX, maxY]: Bounds): Map<Thing, Triangles> {
  const { things, mesh, backdrop: { floor, ceilingM, ceilingColor } } = stage;
  const byOwner = things.map((): Triangles => new Map());
  const ofKind = (wanted: Thing["kind"]): Triangles => byOwner[things.findIndex(({ kind }) => kind === wanted)];
  const outlineAt = (z: number): number[][] => [[minX, minY, z], [maxX, minY, z], [maxX, maxY, z], [minX, maxY, z]];
  addMesh(byOwner, mesh);
  addFan(ofKind("floor"), floor.color, outlineAt(GROUND_M));
  if (Number.isFinite(ceilingM)) addFan(ofKind("ceiling"), ceilingColor, outlineAt(ceilingM).reverse());
  return new Map(things.flatMap((thing, i) => thing.kind === "mover" ? [] : [[thing, byOwner[i]]]));
}
