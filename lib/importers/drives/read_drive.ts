import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { badInput, isWriteFailure, messageOf, quote, reasonOf } from "../../input/mod.ts";
import { SCENE_LIMITS } from "../../scene/mod.ts";
import { driveError, MAX_POSES, type ReadOptions, type RecordedDrive } from "./drive.ts";
import { PoseTracks } from "./pose_tracks.ts";

/** Each kind of bag, by how its file begins. Their libraries are loaded only when they are needed. */
const FORMATS = [
  { magic: /^.MCAP/s, repair: "mcap recover", load: async () => (await import("./mcap.ts")).readMcap },
  { magic: /^#ROSBAG/, repair: "rosbag reindex", load: async () => (await import("./ros1_bag.ts")).readRos1Bag },
  { magic: /^SQLite format/, repair: "sqlite3 .recover", load: async () => (await import("./sqlite.ts")).readSqlite },
];
const BAG_ENDING = /\.(mcap|db3|bag)(\.zstd|\.active)?$/i;

function startOfFile(file: string): string {
  try {
    using handle = Deno.openSync(file);
    const bytes = new Uint8Array(16);
    return String.fromCharCode(...bytes.subarray(0, handle.readSync(bytes) ?? 0));
  } catch (error) {
    throw badInput(new RangeError(`Cannot read ${quote(file)}: ${reasonOf(error)}`));
  }
}

/** A ROS 2 bag is a folder, and a long one has several files. */
function filesOf(path: string): string[] {
  const folder = basename(path) === "metadata.yaml" ? dirname(path) : path;
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = [...Deno.readDirSync(folder)].map(({ name }) => name).filter((name) => BAG_ENDING.test(name));
  if (names.length === 0) throw driveError(path, "the folder must hold a .mcap, .db3 or .bag file: it has none");
  const isLeftover = (name: string): boolean => /\.zstd$/i.test(name) && names.includes(name.replace(/\.zstd$/i, ""));
  return names.filter((name) => !isLeftover(name)).sort(new Intl.Collator("en", { numeric: true }).compare).map((
    name,
  ) => join(folder, name));
}

async function readBag(path: string, files: readonly string[], options: ReadOptions): Promise<RecordedDrive> {
  const tracks = new PoseTracks(path, options);
  const topics = new Set<string>();
  for (const file of files) {
    const start = startOfFile(file);
    const format = FORMATS.find(({ magic }) => magic.test(start));
    if (start === "") throw driveError(file, "it is empty");
    if (/\.zstd$/i.test(file)) {
      throw driveError(file, "the whole file is compressed: unpack it with zstd -d, and try again");
    }
    if (!format) throw driveError(file, "it does not begin as an MCAP, SQLite or ROS 1 bag does");
    const read = await format.load();
    try {
      for await (const message of read(file, topics)) tracks.add(message);
    } catch (error) {
      if (isWriteFailure(error)) throw error;
      throw driveError(
        file,
        `it is cut off or damaged (${messageOf(error).slice(0, 150)}): "${format.repair}" may mend it`,
      );
    }
  }
  return tracks.pick(topics);
}

/**
 * Reads the robot's poses from a bag or a CSV file. A drive may have {@link MAX_POSES} poses and last
 * {@link SCENE_LIMITS.timeLimitS} s. A bag may be of any size, since it is streamed, and nothing is written beside it.
 * Compressed messages are read as they are, but a bag that is compressed by file must be unpacked with `zstd -d`.
 *
 * @reference Recorded drives
 */
export async function readDrive(path: string, options: ReadOptions = {}): Promise<RecordedDrive> {
  const files = filesOf(path);
  const isBag = BAG_ENDING.test(files[0]) || FORMATS.some(({ magic }) => magic.test(startOfFile(files[0])));
  const drive = isBag ? await readBag(path, files, options) : (await import("./csv.ts")).readCsvDrive(path, options);
  const { length } = drive.samples;
  if (length < 2 || length > MAX_POSES) {
    throw driveError(path, `it must have from 2 to ${MAX_POSES} poses: it has ${length < 2 ? length : "more"}`);
  }
  const durationS = drive.samples[length - 1].timeS - drive.samples[0].timeS;
  if (durationS > 0 && durationS <= SCENE_LIMITS.timeLimitS) return drive;
  throw driveError(
    path,
    `its times must span more than 0 and at most ${SCENE_LIMITS.timeLimitS} s: they span ${durationS} s`,
  );
}
