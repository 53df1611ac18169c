import type { Observation } from "../../agent/mod.ts";
import type { Thing } from "../../planning/mod.ts";
import { KIND_NAMES, nameOfKind, PLACE_NEEDS } from "../../task/mod.ts";
import type { Judgement, LookView } from "./looker.ts";
import { kindsFor, namedIn } from "./request.ts";

/** The kinds that meet a need, or else the first that the request names. */
function wantedKinds(request: string): readonly string[] {
  const need = PLACE_NEEDS.find((need) => need.request === request);
  if (need) return need.kinds;
  const [named] = namedIn(request, KIND_NAMES);
  return named ? [named] : [kindsFor(request)[KIND_NAMES.length] ?? nameOfKind(request)];
}

/** Judges by true labels. A thing that spans several pieces is the one that has most of its pixels. */
export function judgeByLabel({ request, segments }: LookView & Observation<"segments">, { pixels }: Thing): Judgement {
  const wanted = wantedKinds(request);
  const pieces = [...Map.groupBy(pixels, (pixel) => segments.index[pixel])]
    .map(([i, own]) => ({ count: own.length, isWanted: wanted.includes(nameOfKind(segments.obstacles[i].label)) }))
    .sort((a, b) => b.count - a.count);
  const wantedCount = pieces.find(({ isWanted }) => isWanted)?.count ?? 0;
  return { isFit: pieces[0].isWanted, chance: wantedCount / pixels.length };
}
