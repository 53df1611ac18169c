import { badInput, parseJson, quote, readText } from "../input/mod.ts";
import { footprintProblem, parseScene, replaceCases } from "../scene/mod.ts";
import { caseProblem } from "../generators/check_case.ts";
import type { Imported, ImportOptions } from "./imported.ts";

type Importer = (data: unknown, path: string, options: ImportOptions) => Imported | Promise<Imported>;

interface Format {
  /** Whether a file's top-level keys are this format's. */
  readonly fits: (has: (key: string) => boolean, data: unknown) => boolean;
  /** The options that it reads. */
  readonly takes?: readonly (keyof ImportOptions)[];
  readonly load: () => Promise<Importer>;
}

const FLAGS = {
  cases: "--cases",
  assets: "--assets",
  halfExtentM: "--half-extent",
  seed: "--seed",
  greyIsFloor: "--grey-is-floor",
  allowMissing: "--allow-missing",
} as const;

const FORMATS: readonly Format[] = [
  {
    fits: (has) => has("format") || has("bounds"),
    load: () =>
      Promise.resolve((data, path) => ({ scene: parseScene(data, path), format: "naveval", notes: [], warnings: [] })),
  },
  {
    fits: (has) => has("detections"),
    takes: ["cases", "allowMissing"],
    load: async () => (await import("./detections.ts")).importDetections,
  },
  {
    fits: (has) => has("sdf"),
    takes: ["allowMissing"],
    load: async () => (await import("./gazebo/mod.ts")).importGazebo,
  },
  { fits: (has) => has("room_bounds"), load: async () => (await import("./early_scene.ts")).importEarlyScene },
  {
    fits: (has) => has("rooms") && has("walls"),
    takes: ["assets", "allowMissing"],
    load: async () => (await import("./procthor.ts")).importProcthor,
  },
  {
    fits: (has) => has("image") || has("resolution"),
    takes: ["greyIsFloor"],
    load: async () => (await import("./ros_map.ts")).importRosMap,
  },
  {
    fits: (has) => ["world", "robot", "obstacle"].some(has),
    takes: ["seed"],
    load: async () => (await import("./irsim/mod.ts")).importIrsim,
  },
  {
    fits: (_has, data) => Array.isArray(data) && data[0] instanceof Object && "transform" in data[0],
    takes: ["halfExtentM"],
    load: async () => (await import("./dimsim_manifest.ts")).importDimsimManifest,
  },
];

/** A file that is in no format that we know. */
export class NoScene extends TypeError {}

function refuse(path: string, problem: string, kind: new (message: string) => Error = TypeError): never {
  throw badInput(new kind(`Cannot import ${quote(path)} as ${problem}`));
}

async function readData(path: string): Promise<unknown> {
  if (/\.(pgm|png|bmp)$/i.test(path)) refuse(path, "an image has no scale: give the map's YAML file");
  const text = readText(path);
  if (/^\s*</.test(text)) return (await import("./gazebo/xml.ts")).parseXml(text, path);
  const isYaml = /\.ya?ml$/i.test(path) || !(/\.json$/i.test(path) || /^\s*[[{]/.test(text));
  if (!isYaml) return parseJson(text, path);
  const { parseYaml } = await import("./yaml.ts");
  return parseYaml(text, path);
}

function withoutBadCases(imported: Imported): Imported {
  const { scene } = imported;
  const problems = scene.cases.map((testCase) => caseProblem(scene, testCase));
  if (problems.every((problem) => !problem)) return imported;
  const warnings = scene.cases.flatMap(({ id }, i) =>
    problems[i] ? [`Left out the case ${quote(id)}, as ${problems[i]}`] : []
  );
  const kept = replaceCases(scene, scene.cases.filter((_, i) => !problems[i]));
  return { ...imported, scene: kept, warnings: [...imported.warnings, ...warnings] };
}

/** Reads a scene in any format that we know. Another tool's cases that cannot be driven are left out, with a warning. */
export async function openScene(path: string, options: ImportOptions = {}): Promise<Imported> {
  const data = await readData(path);
  const keys = data instanceof Object ? Object.keys(data).map((key) => key.toLowerCase()) : [];
  const has = (key: string): boolean => keys.includes(key);
  const format = FORMATS.find(({ fits }) => fits(has, data));
  if (!format && has("cases") && has("scene_id")) {
    refuse(path, "it holds only cases: import its boxes, and give this file as --cases", NoScene);
  }
  if (!format) {
    refuse(
      path,
      "it must be a naveval scene, dimos detections, an early dimos scene, a DimSim manifest, an ir-sim world, a Gazebo world, a ROS map or a ProcTHOR house",
      NoScene,
    );
  }
  const imported = await (await format.load())(data, path, options);
  const unused = (Object.keys(FLAGS) as (keyof ImportOptions)[]).filter((key) =>
    options[key] !== undefined && !format.takes?.includes(key)
  );
  if (unused.length > 0) refuse(path, `${FLAGS[unused[0]]} does not apply to its format, ${imported.format}`);
  const crossing = footprintProblem(imported.scene.robot);
  if (imported.format !== "naveval") {
    return crossing ? refuse(path, `its robot's shape ${crossing}`, RangeError) : withoutBadCases(imported);
  }
  return crossing ? { ...imported, warnings: [`"robot.footprint" ${crossing}`] } : imported;
}
