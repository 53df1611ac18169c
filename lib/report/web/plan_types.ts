import type { CameraSpec } from "../../camera/mod.ts";
import type { Bounds, Point, PoseTuple } from "../../geometry/mod.ts";
import type { Heading } from "../../task/heading.ts";

/** Something on the floor plan, as SVG path data in metres. */
export interface Outline {
  readonly path: string;
  readonly kind: "wall" | "object" | "line" | "overhead" | "unmapped";
  readonly title: string;
}

/** How an arm is shown, the same in every table, chart and plan. */
export interface ArmLook {
  /** Its printed name. */
  readonly label: string;
  readonly colour: string;
  /** In label heights. */
  readonly dashes?: readonly number[];
}

export interface Label {
  readonly text: string;
  readonly at: Point;
  readonly isUpright: boolean;
  readonly isRoom?: boolean;
}

/** A piece of furniture that can be searched. */
export interface PlacePlan {
  readonly id: string;
  /** Its label and its room's, with a number if another piece has both. */
  readonly name: string;
  readonly path: string;
  readonly center: Point;
}

export interface SearchPlan {
  /** For each piece that holds fitting items: their labels, and its name and centre. */
  readonly items: readonly { readonly label: string; readonly place: string; readonly at: Point }[];
}

/** How a search stands at one moment. */
export interface SearchProgress {
  /** The latest that the agent gave, by place id. */
  readonly chances?: Readonly<Record<string, number>>;
  /** The latest that the agent noted. */
  readonly heading?: Heading | null;
  /** Place ids, in the order of searching. */
  readonly searched: readonly string[];
  /** Until then, nothing may show where the item is. */
  readonly isOver: boolean;
}

/** A scene, reduced to what is drawn. */
export interface FloorPlan {
  readonly view: Bounds;
  readonly bounds: Bounds;
  readonly radiusM: number;
  readonly footprint: readonly Point[] | null;
  /** The height of a label. Lines and marks are sized from it. */
  readonly fontM: number;
  readonly outlines: readonly Outline[];
  readonly labels: readonly Label[];
  /** Fewer and larger, for a narrow screen. */
  readonly largeLabels: readonly Label[];
  readonly moverRadiiM: readonly number[];
  /** Only on the plan of a search. */
  readonly places?: readonly PlacePlan[];
}

/** An arm's camera. */
export interface CameraPlan {
  readonly spec: CameraSpec;
  /** Whether its agent gets the frames. */
  readonly isUsed: boolean;
}

export interface LegPlan {
  readonly label: string;
  /** Those of its targets. */
  readonly centers: readonly Point[];
  readonly region: string;
}

/** A case, reduced to what is drawn. */
export interface CasePlan {
  readonly start: PoseTuple;
  readonly label: string;
  readonly center: Point;
  /** Absent where the label says as much. */
  readonly request?: string;
  /** Only where there are several. */
  readonly legs?: readonly LegPlan[];
  readonly target: string;
  /** That of the last leg. */
  readonly region: string;
  readonly shortest: string;
  readonly search?: SearchPlan;
  /** Where the goal must be seen: each fitting piece, with its room as its place. */
  readonly sought?: SearchPlan;
}
