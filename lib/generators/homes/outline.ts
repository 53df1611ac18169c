import { type Bounds, isWithin, type Point } from "../../geometry/mod.ts";

function sortedUnique(values: readonly number[]): number[] {
  return [...new Set(values)].sort((a, b) => a - b);
}

/** The anticlockwise sides of the cells that the rectangles' edges cut them into, by where each side begins. */
function outerSides(parts: readonly Bounds[]): Map<string, Point> {
  const xs = sortedUnique(parts.flatMap(([minX, , maxX]) => [minX, maxX]));
  const ys = sortedUnique(parts.flatMap(([, minY, , maxY]) => [minY, maxY]));
  const isFloor = (column: number, row: number): boolean =>
    parts.some((part) => isWithin(part, xs[column], ys[row]) && isWithin(part, xs[column + 1], ys[row + 1]));
  const sides = new Map<string, Point>();
  for (const [column, x] of xs.entries()) {
    for (const [row, y] of ys.entries()) {
      if (!isFloor(column, row)) continue;
      const nextX = xs[column + 1];
      const nextY = ys[row + 1];
      if (!isFloor(column, row - 1)) sides.set(String([x, y]), [nextX, y]);
      if (!isFloor(column + 1, row)) sides.set(String([nextX, y]), [nextX, nextY]);
      if (!isFloor(column, row + 1)) sides.set(String([nextX, nextY]), [x, nextY]);
      if (!isFloor(column - 1, row)) sides.set(String([x, nextY]), [x, y]);
    }
  }
  return sides;
}

/** The corners of the one shape that some rectangles make, such as an L or a T. */
export function outlineOf(parts: readonly Bounds[]): Point[] {
  const sides = outerSides(parts);
  const [first] = sides.values();
  const points = [first];
  while (points.length < sides.size) points.push(sides.get(String(points.at(-1)))!);
  return points.filter((_, i) => {
    const before = points.at(i - 1)!;
    const after = points[(i + 1) % points.length];
    return before[0] !== after[0] && before[1] !== after[1];
  });
}
