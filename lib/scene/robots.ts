import { type Point, round } from "../geometry/mod.ts";

function rectangle(lengthM: number, widthM: number, aheadM = 0): Point[] {
  return [[1, 1], [-1, 1], [-1, -1], [1, -1]].map((
    [ahead, left],
  ) => [round(aheadM + ahead * lengthM / 2, 4), left * widthM / 2]);
}

/**
 * The real robots that `--robot` names, with the source of each figure.
 *
 * @reference Scene robots: presets
 */
export const ROBOT_PRESETS = {
  /** Unitree's Go2, holonomic, with its size of 0.70 × 0.31 m. */
  go2: {
    drive: "holonomic",
    footprint: rectangle(0.7, 0.31),
    /** An indoor pace, of our choice. */
    limits: { forwardMps: [-0.6, 1], leftMps: [-0.4, 0.4], turnRadps: [-1.5, 1.5] },
    /** Our choice. */
    maxAccelMps2: 2,
    /** Our choice. */
    maxTurnAccelRadps2: 4,
    /** A planar lidar stands in for its 3D one. */
    lidar: { beams: 360, rangeM: 10 },
  },
  /** Clearpath's Jackal, differential, with the BARN Challenge's size of 0.508 × 0.430 m. */
  jackal: {
    drive: "differential",
    footprint: rectangle(0.508, 0.43),
    /** From the BARN Challenge. */
    maxSpeedMps: 2,
    /** From Clearpath's `jackal_navigation`. */
    maxTurnRadps: 1.57,
    /** From the same. */
    maxAccelMps2: 10,
    /** From the same. */
    maxTurnAccelRadps2: 20,
    /** It covers 270°. */
    lidar: { beams: 541, fieldRad: 1.5 * Math.PI, rangeM: 10 },
  },
  /** ROBOTIS's Burger, a differential disc. */
  turtlebot3: {
    drive: "differential",
    /** Its size. */
    radiusM: 0.105,
    /** From ROBOTIS. */
    maxSpeedMps: 0.22,
    /** From ROBOTIS. */
    maxTurnRadps: 2.84,
    /** From its navigation package. */
    maxAccelMps2: 2.5,
    /** From the same. */
    maxTurnAccelRadps2: 3.2,
    /** It covers 360°. */
    lidar: { beams: 360, rangeM: 3.5 },
  },
} as const;
