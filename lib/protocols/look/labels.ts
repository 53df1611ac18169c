import type { Observation } from "../../agent/mod.ts";
import type { Proposal } from "../../planning/mod.ts";
import { KIND_NAMES, nameOfKind, PLACE_NEEDS } from "../../task/mod.ts";
import type { LookView, Opinion } from "./looker.ts";
import { namedIn, otherKindIn } from "./request.ts";

/** The kinds that meet a need, or else the first that the request names. */
function wantedKinds(request: string): readonly string[] {
  const need = PLACE_NEEDS.find((need) => need.request === request);
  if (need) return need.kinds;
  return [otherKindIn(request) ?? namedIn(request, KIND_NAMES)[0] ?? nameOfKind(request)];
}

/** A thing may span several pieces, such as a table and its chairs. It has the label of each that makes up this much. */
const LEAST_SHARE = 1 / 3;

/** Judges by true labels. */
export function judgeByLabel(
  { request, segments }: LookView & Observation<"segments">,
  { pixels }: Proposal,
): Opinion {
  const wanted = wantedKinds(request);
  const isWanted = (i: number): boolean => wanted.includes(nameOfKind(segments.obstacles[i].label));
  const { index } = segments;
  const pieces = [...Map.groupBy(pixels, (pixel) => index[pixel])].filter(([i]) => isWanted(i));
  const share = pieces.reduce((count, [, own]) => count + own.length, 0) / pixels.length;
  return { isFit: share >= LEAST_SHARE, chance: share };
}
