import {
  clamp,
  type CollisionGeometry,
  EDGE_STRIDE,
  fractionAlongEdge,
  isOuterCorner,
  norm,
  type Point,
  TURN_RAD,
} from "../geometry/mod.ts";

/** A free stretch of the circle that a disc's centre follows when it rolls round a corner or a round obstacle. */
export interface Arc {
  readonly x: number;
  readonly y: number;
  readonly radiusM: number;
  /** It runs anticlockwise from here. */
  readonly fromRad: number;
  readonly spanRad: number;
}

/** A stretch of a circle, with the unit vectors to its ends. */
interface Span {
  readonly fromRad: number;
  readonly toRad: number;
  readonly from: Point;
  readonly to: Point;
}

/** The arcs, and for each edge the index of the first that belongs to it or to a later edge. */
export interface Arcs {
  readonly arcs: readonly Arc[];
  readonly firstOfEdge: Int32Array;
}

const ROUNDING_M = 1e-9;
const WHOLE_CIRCLE = spanOf(0, TURN_RAD);

function spanOf(fromRad: number, toRad: number): Span {
  return { fromRad, toRad, from: [Math.cos(fromRad), Math.sin(fromRad)], to: [Math.cos(toRad), Math.sin(toRad)] };
}

function holdsDirection({ fromRad, toRad, from, to }: Span, x: number, y: number): boolean {
  const isAfterStart = from[0] * y - from[1] * x >= 0;
  const isBeforeEnd = x * to[1] - y * to[0] >= 0;
  return toRad - fromRad < Math.PI ? isAfterStart && isBeforeEnd : isAfterStart || isBeforeEnd;
}

/** The circle round one corner, less what the edges near it take away. Edges are given from its centre. */
class CornerCircle {
  spans: Span[] = [];
  readonly #discM: number;
  readonly #edge = new Float64Array(EDGE_STRIDE);
  #x = 0;
  #y = 0;
  #radiusM = 0;

  constructor(discM: number) {
    this.#discM = discM;
  }

  begin(x: number, y: number, radiusM: number): void {
    this.#x = x;
    this.#y = y;
    this.#radiusM = radiusM;
    this.spans = [WHOLE_CIRCLE];
  }

  subtract(edges: Float64Array, at: number): void {
    const edge = this.#edge;
    edge[0] = edges[at] - this.#x;
    edge[1] = edges[at + 1] - this.#y;
    edge[2] = edges[at + 2] - this.#x;
    edge[3] = edges[at + 3] - this.#y;
    edge[4] = edges[at + 4] + this.#discM;
    for (let i = this.spans.length - 1; i >= 0; i--) {
      if (this.#meets(this.spans[i])) this.spans.splice(i, 1, ...this.#remainsOf(this.spans[i]));
    }
  }

  /** Whether the disc overlaps the edge when it stands in this direction, a unit vector. */
  #isBlocked(cos: number, sin: number): boolean {
    const edge = this.#edge;
    const x = cos * this.#radiusM;
    const y = sin * this.#radiusM;
    const share = fractionAlongEdge(edge, 0, x, y);
    const dx = edge[0] + (edge[2] - edge[0]) * share - x;
    const dy = edge[1] + (edge[3] - edge[1]) * share - y;
    return dx * dx + dy * dy < (edge[4] - ROUNDING_M) ** 2;
  }

  #isBlockedToward(span: Span, x: number, y: number): boolean {
    if (!holdsDirection(span, x, y)) return false;
    const lengthM = norm(x, y);
    return lengthM > 0 && this.#isBlocked(x / lengthM, y / lengthM);
  }

  /** A span comes nearest to an edge at one of its own ends, toward an end of the edge, or square to it. */
  #meets(span: Span): boolean {
    const edge = this.#edge;
    const share = fractionAlongEdge(edge, 0, 0, 0);
    const x = edge[0] + (edge[2] - edge[0]) * share;
    const y = edge[1] + (edge[3] - edge[1]) * share;
    const apartM2 = x * x + y * y;
    if (apartM2 >= (this.#radiusM + edge[4]) ** 2) return false;
    // Only round a wide obstacle can an edge pass through the circle well clear of those directions.
    if (this.#radiusM > edge[4] && apartM2 < this.#radiusM ** 2) return true;
    return this.#isBlocked(span.from[0], span.from[1]) || this.#isBlocked(span.to[0], span.to[1]) ||
      this.#isBlockedToward(span, x, y) || this.#isBlockedToward(span, edge[0], edge[1]) ||
      this.#isBlockedToward(span, edge[2], edge[3]);
  }

  /** Cuts a span where it crosses the grown edge's outline, and keeps the pieces outside that. */
  #remainsOf({ fromRad, toRad }: Span): Span[] {
    const edge = this.#edge;
    const circleM = this.#radiusM;
    const grownM = edge[4];
    const cuts = [fromRad, toRad];
    const cutBothSides = (y: number, x: number, cosine: number): void => {
      if (!(Math.abs(cosine) <= 1 + ROUNDING_M)) return;
      const towardRad = Math.atan2(y, x);
      const halfRad = Math.acos(clamp(cosine, -1, 1));
      for (let side = -1; side <= 1; side += 2) {
        const cutRad = (towardRad + side * halfRad + 2 * TURN_RAD) % TURN_RAD;
        if (cutRad > fromRad && cutRad < toRad) cuts.push(cutRad);
      }
    };
    for (let end = 0; end <= 2; end += 2) {
      const apartM = norm(edge[end], edge[end + 1]);
      cutBothSides(edge[end + 1], edge[end], (apartM ** 2 + circleM ** 2 - grownM ** 2) / (2 * apartM * circleM));
    }
    const ex = edge[2] - edge[0];
    const ey = edge[3] - edge[1];
    const asideM = (ey * edge[0] - ex * edge[1]) / norm(ex, ey);
    cutBothSides(ex, -ey, (grownM - asideM) / circleM);
    cutBothSides(ex, -ey, (-grownM - asideM) / circleM);
    cuts.sort((a, b) => a - b);
    const kept: Span[] = [];
    for (let i = 1; i < cuts.length; i++) {
      const middleRad = (cuts[i - 1] + cuts[i]) / 2;
      if (cuts[i] === cuts[i - 1] || this.#isBlocked(Math.cos(middleRad), Math.sin(middleRad))) continue;
      kept.push(spanOf(kept.at(-1)?.toRad === cuts[i - 1] ? kept.pop()!.fromRad : cuts[i - 1], cuts[i]));
    }
    return kept;
  }
}

function arcsRound(solids: CollisionGeometry, circle: CornerCircle, end: number, at: number, discM: number): Arc[] {
  const { edges, index } = solids;
  const x = edges[end];
  const y = edges[end + 1];
  const radiusM = discM + edges[at + 4];
  circle.begin(x, y, radiusM);
  circle.subtract(edges, at);
  index.begin();
  // The nearest edges take most of a circle away, and usually all of it.
  for (const reachM of [0, radiusM + discM]) {
    const count = index.collect(x - reachM, y - reachM, x + reachM, y + reachM);
    for (let i = 0; i < count; i++) {
      circle.subtract(edges, index.found[i] * EDGE_STRIDE);
      if (circle.spans.length === 0) return [];
    }
  }
  const { spans } = circle;
  if (spans.length > 1 && spans[0].fromRad === 0 && spans.at(-1)!.toRad === TURN_RAD) {
    spans[0] = spanOf(spans.pop()!.fromRad - TURN_RAD, spans[0].toRad);
  }
  return spans.filter(({ from }) => solids.ownerAt(x + radiusM * from[0], y + radiusM * from[1]) < 0)
    .map(({ fromRad, toRad }) => ({ x, y, radiusM, fromRad, spanRad: toRad - fromRad }));
}

/** Every arc on which a shortest path of a disc can bend. */
export function findArcs(solids: CollisionGeometry, discM: number): Arcs {
  const { edges, owners, shapes } = solids;
  const circle = new CornerCircle(discM);
  const arcs: Arc[] = [];
  const firstOfEdge = new Int32Array(owners.length + 1);
  for (let edge = 0; edge < owners.length; edge++) {
    const at = edge * EDGE_STRIDE;
    const shape = shapes[owners[edge]];
    if (shape.shape !== "grid" || isOuterCorner(shape, edges, at)) {
      arcs.push(...arcsRound(solids, circle, at, at, discM));
    }
    // Every other corner is the start of some edge.
    if (shape.shape === "polyline" && owners[edge + 1] !== owners[edge]) {
      arcs.push(...arcsRound(solids, circle, at + 2, at, discM));
    }
    firstOfEdge[edge + 1] = arcs.length;
  }
  return { arcs, firstOfEdge };
}
