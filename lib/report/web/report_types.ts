import type { Setting } from "../../camera/mod.ts";
import type { Point, PoseTuple } from "../../geometry/mod.ts";
import type { Estimate, Result } from "../../grade/mod.ts";
import type { Questions } from "../../model/mod.ts";
import type { RecordedAction, RecordedAnswers } from "../../recording/mod.ts";
import type { Heading } from "../../task/heading.ts";
import type { Incomplete } from "../tables/incomplete.ts";
import type { Table } from "../tables/table.ts";
import type { ArmLook, CameraPlan, CasePlan, FloorPlan } from "./plan_types.ts";

/** An arm's stored name, and the score that it is ranked by. */
export interface ArmRow {
  readonly name: string;
  readonly lead: Estimate | null;
}

/** Scores against the values of one setting, with a line for each arm that was run with several. */
export interface Sweep {
  readonly setting: string;
  readonly series: readonly {
    readonly name: string;
    readonly dashes?: ArmLook["dashes"];
    readonly points: readonly {
      /** That of its arm. */
      readonly colour?: string;
      readonly x: number | string;
      readonly success: Estimate | null;
      readonly spl: Estimate | null;
    }[];
  }[];
}

/** What `explain` found for one arm. */
export interface ExplanationView {
  readonly arm: string;
  readonly gap: string;
  readonly findings: readonly { readonly text: string; readonly example: EpisodeRoute }[];
  readonly closing: readonly string[];
  /** The episodes to replay where there is no finding. */
  readonly leads?: { readonly advice: string; readonly episodes: ExplanationView["findings"] };
  readonly curve: Sweep;
}

/** What a link to an episode holds. */
export interface EpisodeRoute {
  readonly arm: string;
  readonly scene: string;
  readonly id: string;
  readonly seed: number;
  readonly decision?: number;
}

/** The seed, the outcome, the cause and, in a search, the SPL. */
export type Mark = readonly [number, Result["outcome"] | "not_run", Result["cause"], number?];

export interface CaseRow {
  readonly scene: string;
  readonly id: string;
  readonly tags: readonly string[];
  /** Absent for a plain drive to one target. */
  readonly request?: string;
  readonly shortestM: number | null;
  /** For each arm, its episodes. */
  readonly marks: readonly (readonly Mark[])[];
  /** The ids of the blocks that hold the scene and, by seed, the replays. */
  floor?: string;
  readonly replays: Record<number, string>;
}

/** What the page has at once. Everything else is a packed block that it opens on demand. */
export interface ReportIndex {
  readonly title: string;
  readonly facts: string;
  readonly incomplete?: Incomplete;
  readonly arms: readonly string[];
  /** One for each arm. */
  readonly looks: readonly ArmLook[];
  /** Whether SPL leads. */
  readonly isSearch: boolean;
  readonly leaderboard: Table;
  /** One for each row of the leaderboard. */
  readonly ranking: readonly ArmRow[];
  /** The episode that the front page plays. */
  readonly preview?: EpisodeRoute;
  /** What the leaderboard shows, in sentences. */
  readonly conclusions: readonly string[];
  readonly explanations: readonly ExplanationView[];
  readonly sweeps: readonly Sweep[];
  /** For each arm, its causes of failure with their counts. */
  readonly causes: readonly (readonly (readonly [NonNullable<Result["cause"]>, number])[])[];
  /** For each arm, the mean size of the drifts that made it fail. */
  readonly driftsM: readonly (number | null)[];
  /** By the tab that shows them. */
  readonly tables: Readonly<Record<"tags" | "comparisons" | "measures" | "details", readonly Table[]>>;
  readonly cases: readonly CaseRow[];
  /** Where detail was left out. */
  readonly omissions: readonly string[];
}

/** One call of a conversation. */
export interface TurnView {
  /** What the model had not been told before. */
  readonly added: readonly { readonly role: string; readonly text: string }[];
  readonly text: string;
  readonly reasoning?: string;
  /** Each as `name(arguments)`. */
  readonly toolCalls: readonly string[];
}

export interface CallView {
  readonly attempt: number;
  readonly latencyS?: number;
  readonly answers: RecordedAnswers;
  /** The twin's pick for each question, and whether the answer differs from it. */
  readonly twin?: Readonly<Record<string, { readonly pick: string; readonly differs: boolean }>>;
  /** In a mix, the questions that the twin answered. */
  readonly twinAnswered?: readonly string[];
  readonly turn?: TurnView;
  /** The pictures that it sent, by their names in the episode's folder. */
  readonly pictures?: readonly string[];
}

export interface DecisionView {
  readonly index: number;
  readonly timeS: number;
  /** Within the robot's limits. */
  readonly action?: RecordedAction;
  /** Why the robot stands still, or that the agent asked for more than it can do. */
  readonly remark?: string;
  readonly calls?: readonly CallView[];
  /** Whether some answer differs from the twin's. */
  readonly disagrees?: boolean;
  readonly events?: readonly string[];
  readonly instruction?: string;
  /** Each place's share of the chances, where a searcher gave some. */
  readonly chances?: Readonly<Record<string, number>>;
  /** The piece that a searcher now sets out for; null where it gives up its trip. */
  readonly heading?: Heading | null;
}

/** A request as it is shown. */
export interface Evidence {
  readonly state: unknown;
  readonly questions: Questions;
  /** Whether it was sent in another form, as to a chat model. */
  readonly isReworded?: boolean;
}

export interface EpisodeView {
  readonly result: Result;
  /** Its robot, where the arms have different ones. */
  readonly body?: Pick<FloorPlan, "radiusM" | "footprint">;
  readonly camera: CameraPlan;
  /** The time and pose at each kept step. */
  readonly frames: readonly (readonly [number, ...PoseTuple])[];
  readonly movers?: readonly (readonly Point[])[];
  readonly decisions: readonly DecisionView[];
  /** The results of a conversation's last calls. */
  readonly lastResults?: readonly string[];
  /** When each leg after the first began. */
  readonly legStartsS?: readonly number[];
  /** The task's own, as text. */
  readonly measures?: string;
  /** In a search, each piece that was searched, in order of time. */
  readonly searched?: readonly { readonly id: string; readonly timeS: number }[];
  /** Whether its answers have yet to be set beside the twin's. */
  readonly lacksTwin?: boolean;
  /** The id of the block that holds its evidence, by attempt. */
  readonly evidence?: string;
  /** The id of the block that holds some of its pictures, as base64 by name. Absent if it sent none, or none were kept. */
  readonly pictures?: string;
  /** What the piece that it wrongly stopped at is called. */
  readonly wrongPiece?: string;
}

/** What the replays of one scene share. */
export interface SceneView {
  readonly floor: FloorPlan;
  readonly setting: Setting;
}

/** One case and seed, with every arm's episode. */
export interface Replay {
  readonly plan: CasePlan;
  readonly episodes: readonly EpisodeView[];
}
