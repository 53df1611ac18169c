import type { Drive } from "../agent/mod.ts";
import { clamp, type Velocity } from "../geometry/mod.ts";

/** What an action commands for the next step, given what was commanded for the last. */
export function rampToward(drive: Drive, last: Velocity, stepS: number): Velocity {
  const { forwardMps, leftMps = 0, turnRadps, rampMps2 = Infinity, rampRadps2 = Infinity } = drive;
  const ease = (wanted: number, from: number, perS: number): number =>
    clamp(wanted, from - perS * stepS, from + perS * stepS);
  return {
    forwardMps: ease(forwardMps, last.forwardMps, rampMps2),
    leftMps: ease(leftMps, last.leftMps, rampMps2),
    turnRadps: ease(turnRadps, last.turnRadps, rampRadps2),
  };
}
