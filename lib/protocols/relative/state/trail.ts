import { distanceM, type Point } from "../../../geometry/mod.ts";
import type { Surroundings } from "./surroundings.ts";

interface Mark {
  readonly point: Point;
  readonly neighbours: number[];
}

/** Marks this near to each other are joined if the robot can drive straight between them. */
const JOIN_M = 1.2;

/** The places from which the robot has looked round, and the way back to each. */
export class Trail {
  readonly #marks: Mark[] = [];
  #backM: number[] = [];
  #toward: number[] = [];

  /** The number of the latest mark. */
  get latest(): number {
    return this.#marks.length - 1;
  }

  pointOf(mark: number): Point {
    return this.#marks[mark].point;
  }

  add(point: Point, { layout, radiusM }: Surroundings): void {
    const marks = this.#marks;
    const neighbours = marks.flatMap((other, i) =>
      i === this.latest ||
        (distanceM(other.point, point) < JOIN_M && layout.solids.isClear(...other.point, ...point, radiusM))
        ? [i]
        : []
    );
    for (const other of neighbours) marks[other].neighbours.push(marks.length);
    marks.push({ point, neighbours });
    this.#backM = [];
  }

  /** The length of trail between the latest mark and another. */
  backM(mark: number): number {
    if (this.#backM.length === 0) this.#retrace();
    return this.#backM[mark];
  }

  /** The marks that lead from another to the latest one. */
  wayFrom(mark: number): Point[] {
    const points = [this.pointOf(mark)];
    while (mark !== this.latest) {
      mark = this.#toward[mark];
      points.push(this.pointOf(mark));
    }
    return points;
  }

  #retrace(): void {
    const marks = this.#marks;
    const backM = marks.map(() => Infinity);
    this.#backM = backM;
    const open = [this.latest];
    backM[this.latest] = 0;
    for (const mark of open) {
      for (const next of marks[mark].neighbours) {
        const lengthM = backM[mark] + distanceM(marks[mark].point, marks[next].point);
        if (lengthM >= backM[next] - 0.02) continue;
        backM[next] = lengthM;
        this.#toward[next] = mark;
        open.push(next);
      }
    }
  }
}
