import { RAD_PER_DEG, round, wrapRad } from "../../../geometry/mod.ts";
import type { Bearing, BearingWord, ClearanceWord, DistanceWord, Side } from "./types.ts";

/** The limits of the words for distance and room are dimos's. */
const BLOCKED_M = 0.5;
const NEAR_M = 1.5;

function sideOf(angleRad: number): Side {
  return angleRad >= 0 ? "left" : "right";
}

function toWholeDeg(angleRad: number): number {
  return round(wrapRad(angleRad) / RAD_PER_DEG);
}

export function bearingWord(bearingRad: number): BearingWord {
  const offDeg = Math.abs(wrapRad(bearingRad)) / RAD_PER_DEG - 1e-9;
  const side = sideOf(wrapRad(bearingRad));
  if (offDeg <= 15) return "ahead";
  if (offDeg <= 67.5) return `ahead_${side}`;
  return offDeg <= 112.5 ? side : `behind_${side}`;
}

export function describeBearing(bearingRad: number): Bearing {
  return { bearing: bearingWord(bearingRad), bearing_deg: toWholeDeg(bearingRad) };
}

export function distanceWord(distanceM: number): DistanceWord {
  if (distanceM < BLOCKED_M) return "touching";
  if (distanceM < NEAR_M) return "near";
  return distanceM < 4 ? "mid" : "far";
}

export function clearanceWord(clearM: number): ClearanceWord {
  if (clearM < BLOCKED_M) return "blocked";
  return clearM < 1 ? "tight" : "clear";
}

/** Metres to one decimal. The nudge keeps 0.75 from reading 0.7 after a rounding error. */
export function roundToTenthM(lengthM: number): number {
  return round(lengthM + 1e-9, 1);
}
