import { extname } from "node:path";
import { DOMParser } from "@xmldom/xmldom";
import { Mesh, Vector3 } from "three";
import { ColladaLoader } from "three/addons/loaders/ColladaLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { STLLoader } from "three/addons/loaders/STLLoader.js";
import { readBytes } from "../../input/mod.ts";
import type { Vector } from "../upright_box.ts";

export type Triangle = readonly [Vector, Vector, Vector];

const MAX_MESH_BYTES = 64 * 2 ** 20;
const MAX_TRIANGLES = 500_000;

const textIn = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

function parseCollada(bytes: Uint8Array): Mesh {
  // Gazebo does not turn a mesh by its up axis, and the loader would open the textures.
  const text = textIn(bytes).replace(/<(up_axis|texture)\b[^>]*?(\/>|>.*?<\/\1>)/gs, "");
  // The loader expects a browser's parser, and prints each file's version.
  const { debug } = console;
  console.debug = () => {};
  const before = Reflect.get(globalThis, "DOMParser");
  Reflect.set(globalThis, "DOMParser", DOMParser.bind(null, { onError: () => {} }));
  try {
    return new ColladaLoader().parse(text.trimStart(), "").scene;
  } finally {
    console.debug = debug;
    Reflect.set(globalThis, "DOMParser", before);
  }
}

const PARSERS: Record<string, (bytes: Uint8Array) => Mesh> = {
  ".dae": parseCollada,
  ".obj": (bytes) => new OBJLoader().parse(textIn(bytes)),
  ".stl": (bytes) => new Mesh(new STLLoader().parse(bytes.slice().buffer)),
};

/**
 * A mesh may be COLLADA, STL or OBJ, of up to {@link MAX_MESH_BYTES} bytes and {@link MAX_TRIANGLES} triangles.
 * three.js reads it.
 *
 * @returns Its triangles, in metres. It throws the reason if it has none to give.
 * @reference Importing Gazebo worlds
 */
export function readTriangles(file: string): Triangle[] {
  const parse = PARSERS[extname(file).toLowerCase()];
  if (!parse) throw new TypeError("only COLLADA, STL and OBJ are read");
  const root = parse(readBytes(file, MAX_MESH_BYTES));
  root.updateMatrixWorld(true);
  const triangles: Triangle[] = [];
  root.traverse((node: Mesh) => {
    if (!node.isMesh) return;
    const { position } = node.geometry.attributes;
    const corner = (at: number): Vector =>
      new Vector3().fromBufferAttribute(position, at).applyMatrix4(node.matrixWorld).toArray();
    if (triangles.length + position.count / 3 > MAX_TRIANGLES) {
      throw new RangeError(`it has over ${MAX_TRIANGLES} triangles`);
    }
    for (let at = 0; at + 2 < position.count; at += 3) triangles.push([corner(at), corner(at + 1), corner(at + 2)]);
  });
  if (triangles.length === 0) throw new RangeError("it has no triangles");
  if (!triangles.every((corners) => corners.flat().every(Number.isFinite))) {
    throw new RangeError("a corner is not a number");
  }
  return triangles;
}
