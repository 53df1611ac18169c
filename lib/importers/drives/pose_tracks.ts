import { isDeepStrictEqual } from "node:util";
import { type Pose, poseBetween, toWorld } from "../../geometry/mod.ts";
import { quote } from "../../input/mod.ts";
import {
  type FramedPlacement,
  FrameTree,
  isMapFrame,
  planarPose,
  poseMessageSchema,
  stampS,
  transformsOf,
} from "../../ros_messages/mod.ts";
import { summarizeNames } from "../summarize_names.ts";
import type { BagMessage } from "./bag.ts";
import { driveError, MAX_POSES, type RecordedDrive, type Sample } from "./drive.ts";

/** A pose in its own frame, and where that frame was in the map's, if that was known. */
interface Sighting {
  readonly stampS: number;
  readonly loggedS: number;
  readonly pose: Pose;
  readonly framePose?: Pose;
}

/** The poses of one topic, or of one frame of /tf. */
interface Track {
  readonly name: string;
  readonly frame: string;
  readonly isTf: boolean;
  readonly sightings: Sighting[];
}

const BASE_FRAME = /(^|\/)(base_link|base_footprint|base|body|chassis)$/;
/** Such topics have a pose's type, but say where the robot should be. */
const NOT_THE_ROBOT = /goal|initial_?pose|target|waypoint|setpoint/i;

/** Messages can be recorded a little out of order. Stamps that go further back are no clock. */
const MAX_DISORDER_S = 1;

function withSlash(name: string): string {
  return `/${name.trim().replace(/^\//, "")}`;
}

function reachesMap({ sightings }: Track): boolean {
  return sightings.at(-1)!.framePose !== undefined;
}

/** Poses in the map's frame come first, and then those that /tf can carry there. */
function rankOf(track: Track): number {
  if (isMapFrame(track.frame)) return Number(track.isTf);
  return reachesMap(track) ? 3 - Number(track.isTf) : 4 + Number(track.isTf);
}

function carried({ x, y, yawRad }: Pose, frame: Pose): Pose {
  const point = toWorld(frame, [x, y]);
  return { x: point[0], y: point[1], yawRad: yawRad + frame.yawRad };
}

/** Each correction of a localizer is spread over the poses since the last one, as its jump would count as travel. */
function posesInMap(sightings: readonly Sighting[]): Pose[] {
  const poses: Pose[] = [];
  let before: Pose | undefined;
  sightings.forEach(({ framePose }, at) => {
    if (!framePose || (isDeepStrictEqual(framePose, before) && at < sightings.length - 1)) return;
    const since = sightings.slice(poses.length, at + 1);
    since.forEach(({ pose }, i) =>
      poses.push(poseBetween(carried(pose, before ?? framePose), carried(pose, framePose), (i + 1) / since.length))
    );
    before = framePose;
  });
  return [...poses, ...sightings.slice(poses.length).map(({ pose }) => pose)];
}

function describe(tracks: readonly Track[]): string {
  return tracks.map(({ name, frame, sightings }) => `${name} (${sightings.length} in the frame ${quote(frame)})`).join(
    ", ",
  );
}

/** Collects every series of poses in a bag, and picks the robot's. */
export class PoseTracks {
  readonly #file: string;
  /** A topic, or `/tf:FRAME`. */
  readonly #wanted: string | undefined;
  readonly #frames = new FrameTree();
  readonly #tracks = new Map<string, Track>();
  readonly #otherFrames = new Set<string>();

  constructor(file: string, wanted?: string) {
    this.#file = file;
    this.#wanted = wanted && withSlash(wanted);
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
    const track = this.#choose(topics);
    const { name, frame, sightings } = track;
    const hasClock = sightings.at(-1)!.stampS > sightings[0].stampS &&
      sightings.every(({ stampS }, i) => i === 0 || stampS >= sightings[i - 1].stampS - MAX_DISORDER_S);
    const samples = posesInMap(sightings)
      .map((pose, i): Sample => ({ ...pose, timeS: hasClock ? sightings[i].stampS : sightings[i].loggedS }))
      .sort((a, b) => a.timeS - b.timeS);
    const how = reachesMap(track) && !isMapFrame(frame)
      ? "carried into the map's frame by /tf"
      : `in the frame ${quote(frame)}`;
    return { file: this.#file, origin: `${name}, ${how}`, otherFrame: reachesMap(track) ? undefined : frame, samples };
  }

  #extend(name: string, isTf: boolean, placement: FramedPlacement, loggedS: number): void {
    const { frame, stamp } = placement;
    const { sightings } = this.#tracks.getOrInsertComputed(name, () => ({ name, frame, isTf, sightings: [] }));
    const located = this.#frames.locate(frame);
    // One too many is enough to have the drive refused.
    if (sightings.length > MAX_POSES) return;
    sightings.push({
      stampS: stampS(stamp),
      loggedS,
      pose: planarPose(placement),
      framePose: located && planarPose(located),
    });
  }

  #choose(topics: ReadonlySet<string>): Track {
    const wanted = this.#wanted;
    const all = [...this.#tracks.values()];
    const candidates = all.filter(({ name, sightings }) =>
      wanted ? name === wanted || name.startsWith(`${wanted}:`) : sightings.length > 1 && !NOT_THE_ROBOT.test(name)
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
