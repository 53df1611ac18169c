import type { Pose } from "../../geometry/mod.ts";
import { quote } from "../../input/mod.ts";
import {
  type FramedPlacement,
  FrameTree,
  isSceneFrame,
  planarPose,
  poseMessageSchema,
  stampS,
  transformsOf,
} from "../../ros_messages/mod.ts";
import { summarizeNames } from "../summarize_names.ts";
import type { BagMessage } from "./bag.ts";
import { inOrderOfTime, type Stamped } from "./clock.ts";
import {
  apartM,
  carried,
  driveError,
  JUMP_M,
  MAX_POSES,
  type ReadOptions,
  type RecordedDrive,
  type Sample,
} from "./drive.ts";
import { filledIn, posesInMap, type Sighting } from "./localization.ts";
import { checkRobotColumns, chosen, type Labels } from "./robot_column.ts";

/** The poses of one topic, or of one frame of /tf. */
interface Track {
  readonly name: string;
  readonly frame: string;
  readonly isTf: boolean;
  readonly isInScene: boolean;
  readonly sightings: Message[];
}

interface Message extends Omit<Sighting, "timeS">, Stamped {
  readonly frame: string;
  readonly child: string;
}

const BASE_FRAME = /(^|\/)(base_link|base_footprint|base|body|chassis)$/;
/** Such topics have a pose's type, but say where the robot should be. */
const NOT_THE_ROBOT = /goal|initial_?pose|target|waypoint|setpoint|look_?ahead|(dock|staging)_pose/i;
const INITIAL_POSE = /initial_?pose/i;
/** A topic with fewer poses a second than this is filled in from odometry. */
const SPARSE_HZ = 5;
/** Two localizers of one robot end closer together than this. */
const AGREEING_M = 1;

function withSlash(name: string): string {
  return `/${name.trim().replace(/^\//, "")}`;
}

function reachesMap({ sightings }: Track): boolean {
  return sightings.at(-1)!.framePose !== undefined;
}

/** Poses in the map's frame come first, and then those that /tf can carry there. */
function rankOf(track: Track): number {
  if (track.isInScene) return Number(track.isTf);
  return reachesMap(track) ? 3 - Number(track.isTf) : 4 + Number(track.isTf);
}

function mayBeRobot({ name, sightings }: Track): boolean {
  return sightings.length > 1 && !NOT_THE_ROBOT.test(name);
}

/** Of a track that reaches the map. */
function endInMap({ sightings }: Track): Pose {
  const last = sightings.findLast(({ isZero, framePose }) => !isZero && framePose) ?? sightings.at(-1)!;
  return carried(last, last.framePose!);
}

function isSparse(samples: readonly Sample[]): boolean {
  return samples.length > 1 && samples.length < SPARSE_HZ * (samples.at(-1)!.timeS - samples[0].timeS);
}

/** What tells apart the robots that share a topic. */
function labelsOf(messages: readonly Message[]): Labels[] {
  return [
    { heading: "child_frame_id", valueAt: (at) => messages[at].child },
    { heading: "frame_id", valueAt: (at) => messages[at].frame },
  ];
}

function describe(tracks: readonly Track[]): string {
  return tracks.map(({ name, frame, sightings }) => `${name} (${sightings.length} in the frame ${quote(frame)})`).join(
    ", ",
  );
}

/**
 * Picks the robot's poses from a bag's topics of Odometry, PoseStamped and PoseWithCovarianceStamped, and from its base
 * frame in `/tf`. Poses in `map` or `world` come first, and then those that `/tf` can carry there. The user must choose
 * if several are equally good, or end over {@link AGREEING_M} m apart. Poses go by their stamps, unless those are zero.
 * A topic with under {@link SPARSE_HZ} poses a second, such as `/amcl_pose`, is filled in from odometry that agrees
 * with it.
 *
 * @reference Recorded drives
 */
export class PoseTracks {
  readonly #file: string;
  /** A topic, or `/tf:FRAME`. */
  readonly #wanted: string | undefined;
  readonly #options: ReadOptions;
  readonly #frames: FrameTree;
  readonly #tracks = new Map<string, Track>();
  readonly #otherFrames = new Set<string>();

  constructor(file: string, options: ReadOptions) {
    this.#file = file;
    this.#options = options;
    this.#wanted = options.topic && withSlash(options.topic);
    this.#frames = new FrameTree(options.frame);
  }

  add({ topic, loggedS, message }: BagMessage): void {
    if (!(message instanceof Object && "transforms" in message)) {
      const { data } = poseMessageSchema.safeParse(message);
      return data && this.#extend(withSlash(topic), false, data, loggedS);
    }
    const transforms = transformsOf(message);
    for (const transform of transforms) this.#frames.add(transform);
    if (topic.endsWith("_static")) return;
    for (const transform of transforms) {
      const name = `${withSlash(topic)}:${transform.child}`;
      const isBase = BASE_FRAME.test(transform.child) && !BASE_FRAME.test(transform.frame);
      if (isBase || name === this.#wanted) this.#extend(name, true, transform, loggedS);
      else this.#otherFrames.add(name);
    }
  }

  /** `topics` are all those of the bag, for the message if none has a pose. */
  pick(topics: ReadonlySet<string>): RecordedDrive {
    const track = this.#oneRobotOf(this.#choose(topics));
    this.#checkRivals(track);
    const { name, frame, isInScene, sightings } = track;
    const samples = posesInMap(inOrderOfTime(sightings));
    const isCarried = !isInScene || Object.values(sightings.at(-1)!.framePose ?? {}).some(Boolean);
    const how = reachesMap(track) && isCarried ? "carried into the map's frame by /tf" : `in the frame ${quote(frame)}`;
    const drive = {
      file: this.#file,
      origin: `${name}, ${how}`,
      otherFrame: reachesMap(track) ? undefined : frame,
      warnings: [],
    };
    if (!isInScene) return { ...drive, samples };
    for (const odometry of isSparse(samples) ? this.#odometriesFor(track) : []) {
      const filled = filledIn(samples, inOrderOfTime(odometry.sightings));
      if (!filled) continue;
      const origin = `${drive.origin}, filled in from ${odometry.name}`;
      return { ...drive, origin, samples: filled, originCount: samples.length };
    }
    return { ...drive, samples: this.#withResets(track, samples) };
  }

  #oneRobotOf(track: Track): Track {
    const sightings = [...chosen(this.#file, track.sightings, labelsOf(track.sightings), this.#options.where)];
    const fixes = sightings.map(({ loggedS, x, y }) => ({ time: loggedS, point: [x, y] as const }));
    checkRobotColumns(this.#file, labelsOf(sightings), fixes);
    const [{ frame }] = sightings;
    return { ...track, frame, isInScene: isSceneFrame(frame, this.#options.frame), sightings };
  }

  /** A topic that outranks the robot's may follow a person or another robot, or lie in a `world` that is not the map. */
  #checkRivals(best: Track): void {
    if (this.#wanted || !reachesMap(best)) return;
    const rivals = [...this.#tracks.values()].filter((track) =>
      track.name !== best.name && mayBeRobot(track) && reachesMap(track) &&
      apartM(endInMap(track), endInMap(best)) > AGREEING_M
    );
    if (rivals.length === 0) return;
    throw driveError(
      this.#file,
      `${best.name} ends over ${AGREEING_M} m from ${describe(rivals)}: name the robot's pose with --topic`,
    );
  }

  /** The tracks that have many more poses than this one, the fullest first. */
  #odometriesFor(track: Track): Track[] {
    return [...this.#tracks.values()]
      .filter(({ name, isInScene }) => !isInScene && !NOT_THE_ROBOT.test(name))
      .filter(({ sightings }) => sightings.length > 2 * track.sightings.length)
      .sort((a, b) => b.sightings.length - a.sightings.length);
  }

  /** Marks the poses that answer /initialpose. After a silence, their speed would not show that they are jumps. */
  #withResets({ sightings }: Track, samples: readonly Sample[]): Sample[] {
    const timed = inOrderOfTime(sightings);
    const resets = [...this.#tracks.values()].flatMap((track) => INITIAL_POSE.test(track.name) ? track.sightings : []);
    const answers = new Set(resets.map((reset) => {
      const at = timed.findIndex(({ loggedS }) => loggedS >= reset.loggedS);
      return at > 0 && apartM(timed[at], reset) < JUMP_M && apartM(timed[at - 1], timed[at]) > JUMP_M ? at : -1;
    }));
    return samples.map((sample, at) => answers.has(at) ? { ...sample, hasJumped: true } : sample);
  }

  #extend(name: string, isTf: boolean, placement: FramedPlacement, loggedS: number): void {
    const { frame, child = "", stamp, position } = placement;
    const isInScene = isSceneFrame(frame, this.#options.frame);
    const { sightings } = this.#tracks.getOrInsertComputed(
      name,
      () => ({ name, frame, isTf, isInScene, sightings: [] }),
    );
    const located = this.#frames.locate(frame);
    // One too many is enough to have the drive refused.
    if (sightings.length > MAX_POSES) return;
    sightings.push({
      stampS: stampS(stamp),
      loggedS,
      frame,
      child,
      isZero: position.x === 0 && position.y === 0,
      ...planarPose(placement),
      framePose: located && planarPose(located),
    });
  }

  #choose(topics: ReadonlySet<string>): Track {
    const wanted = this.#wanted;
    const all = [...this.#tracks.values()];
    const candidates = all.filter((track) =>
      wanted ? track.name === wanted || track.name.startsWith(`${wanted}:`) : mayBeRobot(track)
    );
    const best = candidates.filter((track) => candidates.every((other) => rankOf(track) <= rankOf(other)));
    if (best.length === 1) return best[0];
    if (best.length > 1) {
      throw driveError(
        this.#file,
        `several topics may hold the robot's pose: name one with --topic, from ${describe(all)}`,
      );
    }
    const choices = [...all.map(({ name }) => name), ...this.#otherFrames];
    let advice = "it is empty";
    if (choices.length > 0) advice = `name one with --topic, from ${summarizeNames(choices)}`;
    else if (topics.size > 0) advice = `it has only ${summarizeNames([...topics])}`;
    throw driveError(
      this.#file,
      `${wanted ? `it has no poses on ${quote(wanted)}` : "no topic seems to hold the robot's pose"}: ${advice}`,
    );
  }
}
