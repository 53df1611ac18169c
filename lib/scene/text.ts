import { parseJson, sha256 } from "../input/mod.ts";
import { parseScene } from "./parse.ts";
import type { Scene } from "./types.ts";

const MAX_KEPT_SCENES = 16;

/** Indexes and distance fields hang on the scene object, so keeping the object keeps them. */
const keptScenes = new Map<string, Scene>();

function sortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const rank = (key: string): number => ["shape", "label", "kind", "id"].indexOf(key);
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => rank(b) - rank(a) || (a < b ? -1 : 1)));
}

/** A scene as JSON with one obstacle or case to a line. Equal scenes give equal text. */
export function sceneText(scene: Scene): string {
  const lines = Object.entries(scene).filter(([, value]) => value !== undefined).map(([key, value]) => {
    if (!Array.isArray(value) || typeof value[0] !== "object") {
      return `  "${key}": ${JSON.stringify(value, sortedKeys)}`;
    }
    const items = value.map((item) => {
      const line = `    ${JSON.stringify(item, sortedKeys)}`;
      return item.shape === "grid" ? line.replace(/"[#.]+"(?=,"[#.]|\])/g, "\n      $&") : line;
    });
    return `  "${key}": [\n${items.join(",\n")}\n  ]`;
  });
  return `{\n${lines.join(",\n")}\n}\n`;
}

/** The scene without what only a search needs. It must have no search cases. */
export function withoutRoomsAndItems({ rooms: _rooms, items: _items, ...rest }: Scene): Scene {
  return parseScene(rest, rest.id);
}

/** The hash of a scene without its rooms and items, where it has some and no case searches for them. */
export function reachHashOf(scene: Scene): string | undefined {
  const { rooms, items, ...rest } = scene;
  const mayUseThem = scene.cases.some(({ task, goal }) => task !== undefined || "items" in goal);
  return (rooms || items) && !mayUseThem ? sha256(sceneText(rest)) : undefined;
}

/** Parses scene text, giving the same object again for text that was parsed lately. `known` saves parsing it. */
export function sceneFromText(text: string, source: string, known?: Scene): Scene {
  const key = sha256(text);
  const scene = keptScenes.get(key) ?? known ?? parseScene(parseJson(text, source), source);
  keptScenes.delete(key);
  keptScenes.set(key, scene);
  if (keptScenes.size > MAX_KEPT_SCENES) keptScenes.delete(keptScenes.keys().next().value!);
  return scene;
}
