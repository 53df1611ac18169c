import { room, wall } from "./run.ts";

const piece = (id, center, size, topM) => ({ id, label: id, shape: "box", center, size, z: [0, topM] });

/** Two rooms with a door between. The toilet is in the far corner of the second, out of sight of the start. */
export const home = (rest = {}) =>
  room({
    id: "home",
    obstacles: [
      wall("south", [5, 1.2], [0.1, 2.4]),
      wall("north", [5, 4.8], [0.1, 2.4]),
      piece("sofa", [2, 0.6], [2, 0.9], 0.8),
      piece("bin", [9, 0.8], [0.4, 0.4], 0.5),
      piece("plant", [8, 5.75], [0.3, 0.3], 1.2),
      piece("toilet", [9.6, 5], [0.7, 0.4], 0.8),
    ],
    testCase: { task: "object_nav", start: [1, 3, 0], goal: { objects: ["toilet"] }, arrivalM: 1, arrival: "declared" },
    ...rest,
  });
