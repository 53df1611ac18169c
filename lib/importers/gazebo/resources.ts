import { existsSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";

const PATH_VARIABLES = [
  "GZ_SIM_RESOURCE_PATH",
  "IGN_GAZEBO_RESOURCE_PATH",
  "GAZEBO_MODEL_PATH",
  "GAZEBO_RESOURCE_PATH",
  "SDF_PATH",
];
const NEARBY_FOLDERS = [".", "models", "..", "../models", "../..", "../../models"];

/**
 * Finds the files that a world names, on this machine alone. A `model://` or `package://` path is looked for in the
 * world's {@link NEARBY_FOLDERS}, then along {@link PATH_VARIABLES}, and then in `~/.gazebo/models`.
 *
 * @reference Importing Gazebo worlds
 */
export class Resources {
  /** The files that the world led to. */
  readonly read = new Set<string>();
  /** Whether something that it names was not found. */
  hasMissed = false;
  readonly #folders: string[];

  constructor(worldFile: string) {
    const home = Deno.env.get("HOME");
    this.#folders = [
      ...NEARBY_FOLDERS.map((folder) => resolve(dirname(worldFile), folder)),
      ...PATH_VARIABLES.flatMap((name) => Deno.env.get(name)?.split(delimiter) ?? []).filter(Boolean),
      ...home ? [join(home, ".gazebo", "models")] : [],
    ];
  }

  /** The file or folder that a URI in `file` stands for. A web address stands for none. */
  find(uri: string, file: string): string | undefined {
    const found = this.#search(uri, file);
    if (!found) this.hasMissed = true;
    return found;
  }

  #search(uri: string, file: string): string | undefined {
    const [, scheme = "file", path] = uri.match(/^(?:(\w+):\/\/)?(.*)$/s)!;
    if (!path || !["file", "model", "package"].includes(scheme)) return undefined;
    const folders = scheme === "file" ? [dirname(file), ...this.#folders] : this.#folders;
    const places = folders.map((folder) => resolve(folder, path));
    // A package may have the name of one of its models.
    const isModel = (place: string): boolean =>
      ["model.config", "model.sdf"].some((one) => existsSync(join(place, one)));
    return places.find((place) => existsSync(place) && (Deno.statSync(place).isFile || isModel(place)));
  }
}
