import * as fc from "fast-check";

/** Whole millimetres, so that shapes also meet and line up exactly. */
export const metres = (min, max) => fc.noBias(fc.integer({ min: min * 1000, max: max * 1000 })).map((mm) => mm / 1000);
export const point = fc.tuple(metres(0, 10), metres(0, 10));

const near = (count) =>
  fc.tuple(point, fc.array(fc.tuple(metres(-1.5, 1.5), metres(-1.5, 1.5)), { minLength: count, maxLength: 6 }))
    .map(([[x, y], offsets]) => offsets.map(([dx, dy]) => [x + dx, y + dy]));

export const shape = fc.oneof(
  fc.record({
    shape: fc.constant("box"),
    center: point,
    size: fc.tuple(metres(0.02, 4), metres(0.02, 2)),
    yawRad: metres(-3, 3),
  }),
  fc.record({ shape: fc.constant("circle"), center: point, radiusM: metres(0.05, 1.2) }),
  fc.record({ shape: fc.constant("polygon"), points: near(3) }),
  fc.record({ shape: fc.constant("polyline"), points: near(2) }),
  fc.record({
    shape: fc.constant("grid"),
    origin: point,
    yawRad: metres(-3, 3),
    cellSize: fc.tuple(metres(0.1, 0.5), metres(0.1, 0.5)),
    rows: fc.array(fc.stringMatching(/^[#.]{5}$/), { minLength: 1, maxLength: 5 }),
  }),
);
