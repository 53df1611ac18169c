import type { Setting } from "../../camera/mod.ts";
import type { Point, PoseTuple } from "../../geometry/mod.ts";
import type { Result } from "../../grade/mod.ts";
import type { CameraPlan, CasePlan, FloorPlan, SearchProgress } from "../../report/web/plan_types.ts";
import type { CallView, DecisionView, Evidence, TurnView } from "../../report/web/report_types.ts";
import type { SentPicture } from "../../report/web/sent_pictures.ts";

/** What the page can ask for. */
export interface ControlChanges {
  readonly isPaused?: boolean;
  readonly speed?: number;
  /** Text, or a preset's name. An empty one withdraws the instruction in force. */
  readonly instruction?: string;
  readonly skips?: true;
}

export interface EndedEpisode extends Pick<Result, "outcome" | "cause" | "driftM" | "durationS" | "message"> {
  readonly title: string;
  /** The task's own, as text. */
  readonly measures?: string;
}

export interface LivePicture extends SentPicture {
  readonly base64: string;
}

/** One observation of the agent's. What is drawn is in the world frame, and absent unless the agent got it. */
export interface ObservationView {
  readonly timeS: number;
  readonly channels: readonly { readonly name: string; readonly summary: string; readonly value: unknown }[];
  /** The beams, from where the sensor really was. */
  readonly lidar?: { readonly from: Point; readonly hits: readonly Point[] };
  readonly seen?: readonly (readonly Point[])[];
}

/** What the live page shows. Each message replaces the parts that it holds. */
export interface LiveState {
  readonly controls?: { readonly isPaused: boolean; readonly isSkipping: boolean; readonly speed: number };
  readonly runPath?: string;
  /** Of the whole run, as its report counts. */
  readonly progress?: { readonly scored: number; readonly planned: number };
  /** The one that the next request is to carry, from the command line or from the page; empty for none. */
  readonly instruction?: string;
  /** The one that the episode's latest request carried, and whether a twin that cannot follow it answered. */
  readonly sent?: { readonly instruction: string; readonly isIgnored: boolean } | null;
  readonly episode?: {
    readonly title: string;
    readonly floor: FloorPlan;
    readonly plan: CasePlan;
    readonly setting: Setting;
    readonly camera: CameraPlan;
    readonly asksModel: boolean;
    /** An external robot runs on the wall clock. */
    readonly isExternal: boolean;
  };
  readonly moment?: {
    readonly timeS: number;
    readonly leg: number;
    readonly pose: PoseTuple;
    /** Where the odometry puts it at this same moment. Only if that is wrong, and the agent gets its pose. */
    readonly believedPose?: PoseTuple;
    readonly movers: readonly Point[];
  };
  readonly observed?: ObservationView | null;
  /** Null unless the episode is a search. */
  readonly search?: SearchProgress | null;
  /** Whether the episode on show has ended. */
  readonly isOver?: boolean;
  /** The latest that it sent, in order. */
  readonly pictures?: readonly LivePicture[];
  readonly trail?: readonly Point[];
  /** The latest first. */
  readonly log?: readonly DecisionView[];
  /** Every call of the latest decision that asked for answers. */
  readonly asked?: readonly { readonly evidence: Evidence; readonly call: CallView }[];
  /** The latest decisions at which the agent chatted, in order. */
  readonly conversation?: readonly DecisionView[];
  /** The messages since the last reply: those of a request that is under way, or the results of the last calls. */
  readonly unanswered?: TurnView["added"];
  /** Set while a call is unanswered, with the last failure if it is being tried again. */
  readonly waiting?: { readonly failure?: string } | null;
  /** The latest first. */
  readonly ended?: readonly EndedEpisode[];
  /** Whether the episodes to watch are over, and only those of the twins and baselines are left. */
  readonly isWatchingOver?: boolean;
  /** How the run ended. */
  readonly ending?: {
    readonly text: string;
    /** What carries the run on. */
    readonly command?: string;
    readonly isComplete: boolean;
    readonly reportHtml?: string;
  };
}
