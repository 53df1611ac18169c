import { folderIdSchema } from "./schema.ts";

/** Lower-case words joined by underscores, safe as a scene or case id. */
export function slug(text: string, fallback: string): string {
  const words = text.normalize().toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "_").slice(0, 48).replace(/^_+|_+$/g, "");
  return folderIdSchema.safeParse(words).success ? words : fallback;
}

/** Hands out each name as it is the first time, then with `_2`, `_3` and so on. */
export function uniqueNames(taken: Iterable<string> = []): (name: string) => string {
  const used = new Set([...taken].map((name) => name.toLowerCase()));
  const repeats = new Map<string, number>();
  return (name) => {
    let unique = name;
    while (used.has(unique.toLowerCase())) {
      repeats.set(name, (repeats.get(name) ?? 1) + 1);
      unique = `${name}_${repeats.get(name)}`;
    }
    used.add(unique.toLowerCase());
    return unique;
  };
}

/** The id of a part that blocks for a piece of furniture whose outline does not, such as a high table's leg. */
export function partId(pieceId: string, number: number): string {
  return `${pieceId}/part_${number}`;
}

/** The id of the piece that an obstacle is a part of, if any. */
export function pieceIdOf(id: string): string | undefined {
  return id.match(/^(.+)\/part_\d+$/)?.[1];
}
