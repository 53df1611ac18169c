import { MathUtils } from "@gltf-transform/core";
import { z } from "zod";
import { listOf, parseJson, quote, readBytes, refuse, validate } from "../input/mod.ts";
import { cornersOfExtent, type Extent, type Vector, vectorOf } from "./upright_box.ts";

const MAX_MODEL_BYTES = 512 * 2 ** 20;
const MAX_PARTS = 200_000;
const GLB_JSON_START = 20;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
/** What stands for 1 in each integer component type of a quantised mesh. */
const FULL_SCALE: Readonly<Record<number, number>> = { 5120: 127, 5121: 255, 5122: 32767, 5123: 65535 };

const index = z.int().min(0);
const triple = z.tuple([z.number(), z.number(), z.number()]);
const nodeSchema = z.object({
  mesh: index.optional(),
  children: listOf(index, MAX_PARTS).default([]),
  matrix: z.array(z.number()).length(16).optional(),
  translation: triple.default([0, 0, 0]),
  rotation: z.tuple([z.number(), z.number(), z.number(), z.number()]).default([0, 0, 0, 1]),
  scale: triple.default([1, 1, 1]),
  extensions: z.object({ EXT_mesh_gpu_instancing: z.never("must be left out of the export").optional() }).optional(),
});
const accessorSchema = z.object({
  min: z.array(z.number()).optional(),
  max: z.array(z.number()).optional(),
  componentType: z.int().default(5126),
  normalized: z.boolean().default(false),
});
const primitiveSchema = z.object({ attributes: z.object({ POSITION: index.optional() }) });
const modelSchema = z.object({
  scene: index.default(0),
  scenes: listOf(z.object({ nodes: listOf(index, MAX_PARTS).default([]) }), MAX_PARTS, 1),
  nodes: listOf(nodeSchema, MAX_PARTS),
  meshes: listOf(z.object({ primitives: listOf(primitiveSchema, MAX_PARTS) }), MAX_PARTS),
  accessors: listOf(accessorSchema, 5 * MAX_PARTS),
});

type Matrix = readonly number[];

function matrixOf({ matrix, translation, rotation, scale }: z.infer<typeof nodeSchema>): Matrix {
  return matrix ?? MathUtils.compose(translation, rotation, scale, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
}

/** glTF stores matrices column by column. */
function product(a: Matrix, b: Matrix): Matrix {
  return b.map((_, i) => [0, 1, 2, 3].reduce((sum, k) => sum + a[4 * k + i % 4] * b[i - i % 4 + k], 0));
}

function apply(matrix: Matrix, [x, y, z]: Vector): Vector {
  return vectorOf((row) => matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]);
}

/**
 * The extent of a glTF or GLB model in its own frame, or `undefined` for a Git LFS pointer. It comes from the bounds
 * that each mesh declares, so compression does not matter and no buffer, texture or URL is opened, but a rotated part
 * gets a slightly loose box. Skins and morphs are ignored, and GPU instancing is refused. A model may have
 * {@link MAX_MODEL_BYTES} bytes and {@link MAX_PARTS} parts.
 *
 * @reference Importing dimos and DimSim files
 */
export function gltfBounds(path: string): Extent | undefined {
  const bytes = readBytes(path, MAX_MODEL_BYTES);
  const decoder = new TextDecoder();
  const action = `measure the model ${quote(path)}`;
  const head = decoder.decode(bytes.subarray(0, 40));
  const pick = <T>(list: readonly T[], at: number, name: string): T =>
    list[at] ?? refuse(action, `it lacks "${name}[${at}]"`);
  if (head.startsWith("version https://git-lfs")) return undefined;
  const json = head.startsWith("glTF") && bytes.length >= GLB_JSON_START
    ? bytes.subarray(GLB_JSON_START, GLB_JSON_START + new DataView(bytes.buffer, bytes.byteOffset).getUint32(12, true))
    : bytes;
  const model = validate(modelSchema, parseJson(decoder.decode(json), path), action);

  let min: Vector = [Infinity, Infinity, Infinity];
  let max: Vector = [-Infinity, -Infinity, -Infinity];
  let parts = 0;
  const queue = pick(model.scenes, model.scene, "scenes").nodes.map((at) => ({ at, parent: IDENTITY as Matrix }));
  const seen = new Set<number>();
  for (const { at, parent } of queue) {
    if (seen.has(at)) refuse(action, `its nodes must form a tree: "nodes[${at}]" is reached twice`);
    seen.add(at);
    const node = pick(model.nodes, at, "nodes");
    const matrix = product(parent, matrixOf(node));
    for (const child of node.children) queue.push({ at: child, parent: matrix });
    if (node.mesh === undefined) continue;
    for (const { attributes: { POSITION } } of pick(model.meshes, node.mesh, "meshes").primitives) {
      parts++;
      if (parts > MAX_PARTS) refuse(action, `it may hold at most ${MAX_PARTS} parts`);
      if (POSITION === undefined) continue;
      const accessor = pick(model.accessors, POSITION, "accessors");
      const unit = accessor.normalized ? FULL_SCALE[accessor.componentType] ?? 1 : 1;
      const ends = (given: number[] | undefined): Vector =>
        vectorOf((axis) =>
          (given?.[axis] ?? refuse(action, `"accessors[${POSITION}]" must have "min" and "max"`)) / unit
        );
      for (const corner of cornersOfExtent({ min: ends(accessor.min), max: ends(accessor.max) })) {
        const point = apply(matrix, corner);
        min = vectorOf((axis) => Math.min(min[axis], point[axis]));
        max = vectorOf((axis) => Math.max(max[axis], point[axis]));
      }
    }
  }
  return min[0] <= max[0] ? { min, max } : refuse(action, "its scene holds no mesh");
}
