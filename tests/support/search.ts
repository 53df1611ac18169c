import { room } from "./run.ts";

const piece = (id, center, size) => ({ id, label: id, shape: "box", center, size });

/** Two rooms with a sofa, a bin and a counter, in that order from the start. The mug is on the counter. */
export const flat = ({ testCase, ...rest } = {}) =>
  room({
    id: "flat",
    obstacles: [piece("sofa", [4, 5], [1, 1]), piece("bin", [6, 2], [0.4, 0.4]), piece("counter", [9.5, 3], [1, 2])],
    rooms: [
      { id: "west", label: "living room", points: [[0, 0], [5, 0], [5, 6], [0, 6]] },
      { id: "east", label: "kitchen", points: [[5, 0], [10, 0], [10, 6], [5, 6]] },
    ],
    items: [{ id: "mug", label: "mug", on: "counter" }],
    testCase: { goal: { items: ["mug"] }, request: "Find the mug.", arrivalM: 0.75, ...testCase },
    ...rest,
  });
