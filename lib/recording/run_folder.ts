import { existsSync, rmSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import {
  badInput,
  isBadInput,
  quote,
  readJson,
  readText,
  reasonOf,
  refuse,
  sha256,
  validate,
  writeAtomically,
} from "../input/mod.ts";
import { type Scene, sceneFromText } from "../scene/mod.ts";
import { type AgentLocation, type LocatedArm, locateFile, pinnedOptions, relativeTo } from "./agent_location.ts";
import { isBundled } from "./conditions.ts";
import { EpisodeFolder } from "./episode_folder.ts";
import { type Schedule, scheduleFor } from "./instructions.ts";
import { AGENT_COPIES, type Arm, type EpisodeKey, type Manifest, manifestSchema, manifestText } from "./manifest.ts";
import { type AgentSpec, RunPlan } from "./run_plan.ts";
import type { TaskEntry } from "./task_entry.ts";

export const LOCK = ".lock";
/** Marks a folder that is being filled with files from elsewhere. */
const FILLING = ".merging";
const MAX_MANIFEST_BYTES = 256 * 2 ** 20;

/** An episode's folder, relative to its run and the same on every system. */
export function episodePath(key: EpisodeKey): string {
  return `episodes/${key.arm}/${key.scene}/${key.case}/seed-${key.seed}`;
}

/** Holds a folder against other processes until the file is closed. */
export function lockFolder(path: string): Deno.FsFile {
  const lock = Deno.openSync(join(path, LOCK), { create: true, write: true });
  if (lock.tryLockSync(true)) return lock;
  lock.close();
  refuse(`write to ${quote(path)}`, "another process is using it");
}

/** The files that a user has named for a run's agents and tasks. */
export interface NamedFiles {
  readonly agents?: readonly string[];
  readonly tasks?: readonly string[];
}

function fileNamed(name: string, files: readonly string[] = []): string | undefined {
  const file = files.findLast((one) => basename(one, extname(one)).toLowerCase() === name.toLowerCase());
  return file && resolve(file);
}

/**
 * A run on disk. Its folder also has `.lock`, held by the one process that may write there, and `.seal`, which
 * tells the folder that it began in from a copy. A run over MCP adds the client's `calls.jsonl` and `.mcp-lock`. A
 * killed `merge` leaves no run, and the same command starts it afresh.
 *
 * @reference Runs
 */
export class RunFolder extends RunPlan {
  readonly path: string;
  #lastScene: Scene | undefined;
  #locations = new Map<string, AgentLocation>();
  #lock: Deno.FsFile | undefined;

  readonly #named: NamedFiles;

  private constructor(path: string, manifest: Manifest, named: NamedFiles = {}) {
    super(manifest);
    this.path = resolve(path);
    this.#named = named;
  }

  /**
   * Starts a run in a folder that is new or empty, and claims it. `sceneTexts` are in the manifest's order.
   * The manifest is written after `fill` has added episodes or agents, so that such a run is whole or absent.
   * The files in `kept` may be there already.
   */
  static create(
    path: string,
    manifest: Manifest,
    sceneTexts: readonly string[],
    fill?: (run: RunFolder) => void,
    kept: readonly string[] = [],
  ): RunFolder {
    const run = new RunFolder(path, relativeTo(path, manifest));
    const checkUnused = (): void => {
      const names = [...Deno.readDirSync(path)].map(({ name }) => name).filter((name) => !kept.includes(name));
      // A run that was killed before it had a manifest has nothing in it to lose.
      const leftovers = names.includes(LOCK) ? [LOCK, "scenes", "run.json.partial"] : [];
      if (names.includes(FILLING)) leftovers.push(FILLING, "episodes", AGENT_COPIES);
      if (names.includes("run.json")) throw new RangeError("it is in use by a run; add --resume to carry that on");
      if (names.some((name) => !leftovers.includes(name))) {
        throw new RangeError("it is in use; choose a new or empty folder");
      }
    };
    try {
      Deno.mkdirSync(path, { recursive: true });
      checkUnused();
      run.claim();
      checkUnused();
    } catch (error) {
      run[Symbol.dispose]();
      throw isBadInput(error)
        ? error
        : badInput(new RangeError(`Cannot start a run in ${quote(path)}: ${reasonOf(error)}`));
    }
    Deno.mkdirSync(join(path, "scenes"), { recursive: true });
    manifest.scenes.forEach(({ id }, i) => Deno.writeTextFileSync(join(path, "scenes", `${id}.json`), sceneTexts[i]));
    for (const name of ["episodes", AGENT_COPIES]) rmSync(join(path, name), { recursive: true, force: true });
    try {
      if (fill) Deno.writeTextFileSync(join(path, FILLING), "");
      fill?.(run);
      run.update(run.manifest);
    } catch (error) {
      run[Symbol.dispose]();
      throw error;
    }
    rmSync(join(path, FILLING), { force: true });
    return run;
  }

  /** The same run on another thread, which needs no claim of its own. */
  static attach(path: string, manifest: Manifest, locations: ReadonlyMap<string, AgentLocation>): RunFolder {
    const run = new RunFolder(path, manifest);
    run.#locations = new Map(locations);
    return run;
  }

  static open(path: string, named?: NamedFiles): RunFolder {
    const file = join(path, "run.json");
    if (!existsSync(file)) {
      const problem = existsSync(join(path, FILLING))
        ? "a merge into it did not finish: run the same merge again"
        : "it must be a folder that holds run.json";
      refuse(`open the run ${quote(path)}`, problem);
    }
    const manifest = validate(manifestSchema, readJson(file, MAX_MANIFEST_BYTES), `open ${quote(file)}`);
    // A path or a command in place of a name would be run as if it were bundled.
    const disguised = manifest.arms.find((arm) => isBundled(arm) && !/^[\w-]+$/.test(arm.agent));
    if (disguised) {
      const problem = `an "agent" with no "file" must be the name of a bundled one: got ${quote(disguised.agent)}`;
      refuse(`open ${quote(file)}`, problem);
    }
    return new RunFolder(path, manifest, named);
  }

  /** Takes the sole right to write here, until this is disposed of. The system frees it if the process dies. */
  claim(): this {
    this.#lock = lockFolder(this.path);
    return this;
  }

  [Symbol.dispose](): void {
    this.#lock?.close();
    this.#lock = undefined;
  }

  update(manifest: Manifest): void {
    this.write("run.json", manifestText(manifest));
    this.manifest = manifest;
  }

  write(name: string, content: string | Generator<string>): void {
    writeAtomically(join(this.path, name), content);
  }

  /** Only the arms that were asked for are shown on the live page, and so only they hear it. */
  scheduleOf(key: EpisodeKey): Schedule {
    const { options: { instructions = [] }, liveInstructions } = this.manifest;
    return liveInstructions && this.arm(key.arm).isRequested
      ? scheduleFor(episodePath(key), instructions, liveInstructions)
      : instructions;
  }

  protected override get description(): string {
    return `the run ${quote(this.path)}`;
  }

  /** The arms, each with its agent's file as an absolute path on this machine. */
  get locatedArms(): LocatedArm[] {
    return this.manifest.arms.map((arm) => ({ ...arm, ...this.#locationOf(arm) }));
  }

  /** Where all its users' files are, for another thread. */
  get agentLocations(): Map<string, AgentLocation> {
    this.manifest.arms.forEach((arm) => this.#locationOf(arm));
    this.manifest.tasks?.forEach((entry) => this.locateTask(entry));
    return this.#locations;
  }

  /** It is looked for once, so that a file which is moved during a run does not end it. */
  #locationOf({ name, agent, file, projectFile }: Arm): AgentLocation {
    if (file === undefined) return {};
    return this.#locations.getOrInsertComputed(name, () => {
      const kept = { ...this.manifest.agentFiles?.find((one) => one.agent === agent), name: agent, file, projectFile };
      return locateFile(this.path, "agent", kept, fileNamed(agent, this.#named.agents));
    });
  }

  override locateTask(entry: TaskEntry): AgentLocation {
    const locate = (): AgentLocation => locateFile(this.path, "task", entry, fileNamed(entry.name, this.#named.tasks));
    return this.#locations.getOrInsertComputed(`task ${entry.name}`, locate);
  }

  override agentOf(arm: Arm): AgentSpec {
    return {
      ...arm,
      ...this.#locationOf(arm),
      options: { ...pinnedOptions(this.manifest, arm), ...arm.options },
    };
  }

  override scene(id: string): Scene {
    if (this.#lastScene?.id === id) return this.#lastScene;
    const file = join(this.path, "scenes", `${id}.json`);
    // Git on Windows may change line ends when a run is checked out.
    const text = readText(file).replaceAll("\r\n", "\n");
    if (sha256(text) !== this.manifest.scenes.find((entry) => entry.id === id)?.sha256) {
      refuse(`use ${quote(file)}`, "it has changed since the run began");
    }
    this.#lastScene = sceneFromText(text, file);
    return this.#lastScene;
  }

  episode(key: EpisodeKey): EpisodeFolder {
    return new EpisodeFolder(join(this.path, episodePath(key)));
  }
}

/** The same episodes with each scene's side by side, so that a scene is indexed once. */
export function byScene(episodes: readonly EpisodeKey[]): EpisodeKey[][] {
  return [...Map.groupBy(episodes, ({ scene }) => scene).values()];
}

/** The episodes that have no score yet. */
export function unscored(run: RunFolder): EpisodeKey[] {
  return run.manifest.episodes.filter((key) => (run.episode(key).readRecording()?.end.reason ?? "error") === "error");
}
