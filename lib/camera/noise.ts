// The streams of `random` are keyed by SHA-256, which a browser offers only asynchronously.

/** A fixed number from 0 up to 1 for each pair of whole numbers. */
export function noiseAt(a: number, b: number): number {
  let hash = Math.imul(a + 1, 0x9e3779b1) ^ Math.imul(b + 1, 0x85ebca6b);
  hash = Math.imul(hash ^ hash >>> 16, 0x7feb352d);
  hash = Math.imul(hash ^ hash >>> 15, 0x846ca68b);
  return ((hash ^ hash >>> 16) >>> 0) / 2 ** 32;
}

/** The seeded stream that belongs to some words, such as a scene's id and an obstacle's. */
export function noiseStream(...key: readonly string[]): () => number {
  let seed = 0;
  for (const letter of key.join("\n")) seed = noiseAt(seed, letter.codePointAt(0)!) * 2 ** 32 | 0;
  let drawn = 0;
  return () => noiseAt(seed, drawn++);
}

export function pickOne<T>(random: () => number, items: readonly T[]): T {
  return items[Math.floor(random() * items.length)];
}
