import { Document, type Material, NodeIO, type Primitive } from "@gltf-transform/core";
import { trianglesOf } from "../../camera/mod.ts";
import type { Scene } from "../../scene/mod.ts";
import { stageOf } from "../../sensors/rendering.ts";

/** glTF's colours are linear, and the camera's are sRGB. */
function linear(byte: number): number {
  const value = byte / 255;
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

/** A scene's (x, y, z) is glTF's (x, z, -y). */
function yUp(positions: readonly number[]): Float32Array<ArrayBuffer> {
  const turned = new Float32Array(positions.length);
  for (let at = 0; at < positions.length; at += 3) {
    turned.set([positions[at], positions[at + 2], -positions[at + 1]], at);
  }
  return turned;
}

/**
 * `scene draw` writes the camera's triangles as a binary glTF file, in metres with Y up, so a scene's (x, y, z) is its
 * (x, z, -y). Each obstacle is a node, named by its id, with its `kind` and `label` in `extras`. The other nodes are
 * `(floor)`, `(ceiling)` and, if they are solid, `(bounds)`. Each colour is a material. The light, the floors' patterns
 * and the movers are left out.
 *
 * @reference Camera
 */
export function sceneGlb(scene: Scene): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();
  const root = document.createScene(scene.id);
  const materials = new Map<number, Material>();
  const newMaterial = (color: number): Material =>
    document.createMaterial(`#${color.toString(16).padStart(6, "0")}`).setMetallicFactor(0)
      .setBaseColorFactor([linear(color >> 16), linear(color >> 8 & 255), linear(color & 255), 1]);
  const newPrimitive = (color: number, positions: readonly number[]): Primitive =>
    document.createPrimitive().setMaterial(materials.getOrInsertComputed(color, newMaterial))
      .setAttribute("POSITION", document.createAccessor("", buffer).setType("VEC3").setArray(yUp(positions)));

  for (const [{ id, kind, label }, triangles] of trianglesOf(stageOf(scene), scene.bounds)) {
    const node = document.createNode(id).setExtras({ kind, label });
    root.addChild(node);
    // glTF allows no empty mesh.
    if (triangles.size === 0) continue;
    const mesh = document.createMesh(id);
    for (const [color, positions] of triangles) mesh.addPrimitive(newPrimitive(color, positions));
    node.setMesh(mesh);
  }
  document.getRoot().setDefaultScene(root);
  return new NodeIO().writeBinary(document);
}
