import { useEffect } from "preact/hooks";
import type { CaseRow, EpisodeRoute, Mark } from "./report_types.ts";

export function episodeLink({ arm, scene, id, seed, decision }: EpisodeRoute): string {
  const parts = [arm, scene, id, seed, ...decision === undefined ? [] : [decision]];
  const encoded = parts.map((part) => encodeURIComponent(part).replace(/%(40|2B|3D)/g, decodeURIComponent));
  return `#/episode/${encoded.join("/")}`;
}

export function parseRoute(hash: string): EpisodeRoute | undefined {
  try {
    const [, page, arm, scene, id, seed, decision] = hash.split("/").map(decodeURIComponent);
    return page === "episode"
      ? { arm, scene, id, seed: Number(seed), decision: decision ? Number(decision) : undefined }
      : undefined;
  } catch {
    return undefined;
  }
}

/** A link to an arm's first episode of some kind, preferring one that can be replayed. */
export function firstLink(
  cases: readonly CaseRow[],
  arm: string,
  armIndex: number,
  fits: (mark: Mark) => boolean,
  mustReplay = false,
): string | undefined {
  for (const needsReplay of [true, mustReplay]) {
    for (const { scene, id, marks, replays } of cases) {
      const mark = marks[armIndex].find((mark) => fits(mark) && (!needsReplay || mark[0] in replays));
      if (mark) return episodeLink({ arm, scene, id, seed: mark[0] });
    }
  }
  return undefined;
}

/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MS = 150;

/** Keeps the address up with the view, unless the reader has gone elsewhere in the meantime. */
export function useAddress(hash: string | undefined): void {
  const before = location.hash;
  useEffect(() => {
    if (hash === undefined || hash === (before || "#/")) return;
    const timer = setTimeout(() => location.hash === before && history.replaceState(null, "", hash), ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [hash, before]);
}
