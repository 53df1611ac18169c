import { type CameraSpec, DEFAULT_CAMERA } from "../camera/spec.ts";
import { type ModelSettings, usesServer } from "../model/mod.ts";
import { type Robot, type Scene, withoutStrafing, withRobot } from "../scene/mod.ts";
import { LINK_KINDS, type LinkSettings } from "../world/settings/mod.ts";

/** The simulated seconds that each answer takes, or `measured` for the time that it really took. */
export type Latency = number | "measured";

/** What a run sweeps. An arm has a condition, and shows it in its name, only where the run has several values. */
export interface Conditions {
  /** Its value of `--latency`. */
  readonly latency?: Latency;
  /** Its value of `--robot`. */
  readonly robot?: string;
}

/** How an arm's answers depart from those of its model or twin alone. */
export interface Answerer {
  /** For a fallible twin, the chance that each answer is wrong. */
  readonly errorRate?: number;
  /** For a mix, the questions that the twin answers in the model's place. */
  readonly twinAnswers?: readonly string[];
}

export const WORLDS = [...LINK_KINDS, "recorded", "simulator"] as const;

/** What an arm drives, in a run that has more than our simulator. */
export interface InWorld {
  /** An external robot by its link, `recorded` for imported drives, or our simulator from the same start. */
  readonly world?: "ros" | "lcm" | "dimsim" | "recorded" | "simulator";
}

/** Whether an arm's episodes were driven outside our simulator, and so cannot be driven again. */
export function isExternal({ world = "simulator" }: InWorld): boolean {
  return world !== "simulator";
}

export function hasAgent({ world }: InWorld): boolean {
  return world !== "recorded";
}

/** Whether an arm's agent comes with naveval, and so is none of the user's code. */
export function isBundled(arm: InWorld & { readonly file?: string; readonly command?: string }): boolean {
  return hasAgent(arm) && (arm.file ?? arm.command) === undefined;
}

/** Whether an arm's answers can differ from its twin's. */
export function canDifferFromTwin(arm: Answerer & { readonly model: string | null }): boolean {
  return usesServer(arm) || Boolean(arm.errorRate);
}

/** Whether an arm's agent has said that it chats. Its model's replies then need no readout. */
export function isChatting({ api, readout }: Pick<ModelSettings, "api" | "readout">): boolean {
  return api === "chat" && readout === undefined;
}

/** Whether two arms drive in the same world, so that one can be a baseline for the other. */
export function sharesConditions(a: Conditions, b: Conditions): boolean {
  return a.latency === b.latency && a.robot === b.robot;
}

/** The conditions that an arm's twin and baselines take over from it. */
export function conditionsOf({ latency, robot }: Conditions): Conditions {
  return { latency, robot };
}

/** The robots that a run puts in place of its scenes' own, by name. */
interface RobotSettings extends Pick<LinkSettings, "dimsim"> {
  readonly robots?: Readonly<Record<string, Robot>>;
  readonly camera?: FrameSize;
}

export type FrameSize = Pick<CameraSpec, "width" | "height">;

const resizedRobots = new WeakMap<Robot, Map<string, Robot>>();

/** The robot with another size of frame. */
export function withFrameSize(robot: Robot, { width, height }: FrameSize): Robot {
  const resize = (): Robot => ({ ...robot, camera: { ...robot.camera ?? DEFAULT_CAMERA, width, height } });
  return resizedRobots.getOrInsertComputed(robot, () => new Map()).getOrInsertComputed(`${width} ${height}`, resize);
}

export function robotNameOf(arm: Conditions, { robots = {} }: RobotSettings): string | undefined {
  return arm.robot ?? Object.keys(robots)[0];
}

/** The scene as an arm drives it. */
export function sceneForArm(scene: Scene, arm: Conditions, settings: RobotSettings): Scene {
  const chosen = settings.robots?.[robotNameOf(arm, settings)!];
  const robot = settings.camera ? withFrameSize(chosen ?? scene.robot, settings.camera) : chosen;
  return withRobot(scene, settings.dimsim ? withoutStrafing(robot ?? scene.robot) : robot);
}

export function latencyOfArm(
  arm: Conditions & InWorld,
  { latency = 0 }: { readonly latency?: Latency | readonly Latency[] },
): Latency {
  return isExternal(arm) && hasAgent(arm) ? "measured" : arm.latency ?? [latency].flat()[0];
}

export function latencyText(latency: Latency): string {
  return latency === "measured" ? latency : `${latency} s`;
}
