import type { Kind } from "./piece.ts";

export const KINDS: Readonly<Record<string, Kind>> = {
  "sofa": {
    sizeM: [2.1, 0.9, 0.85],
    colors: ["blue", "green"],
    faces: ["coffee table"],
    build({ shapes, widthM, depthM, heightM, color }) {
      shapes.cushion([-widthM / 2, widthM / 2], [-depthM / 2, depthM / 2], [0.1, 0.45], 0.06, color);
      shapes.cushion([-widthM / 2, widthM / 2], [-depthM / 2, 0.25 - depthM / 2], [0.3, heightM], 0.08, color);
      shapes.lathe([0, 0], [[0.1, 0.45], [0.2, 0.6], [0.05, 0.9]], 0xffffff);
      shapes.rod([0.3, 0, 0.45], [0.6, 0.3, 0.9], 0.02, 0xff0000);
    },
  },
};

/** The kind that a label names, if any. */
export function kindOf(label: string): string | undefined {
  return Object.hasOwn(KINDS, label) ? label : undefined;
}
