import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { quote, readText, refuse } from "../../input/mod.ts";
import { BODY_BOTTOM_M } from "../../scene/mod.ts";
import type { Resources } from "./resources.ts";
import { attributeOf, childrenOf, isSet, parseXml, type Source, textOf, type XmlElement } from "./xml.ts";

/** A model or the world, with its includes among its models. */
export interface Model extends Source {
  readonly name: string;
  readonly element: XmlElement;
  /** Its entry in `<state>`. */
  readonly saved: XmlElement | undefined;
  readonly parent: Model | undefined;
  /** Whether its parts count as its parent's. */
  readonly isMerged: boolean;
  readonly models: Model[];
}

const MAX_MODELS = 50_000;
const MAX_NESTING = 100;
/** These includes hold nothing that a robot can hit. */
const HARMLESS_INCLUDE = /^(model:\/\/)?(sun|ground_plane)\/?$|\/(sun|ground(%20| )plane)(\/\d*)?$/i;

/** A model's name as SDFormat scopes it, such as `shelf::box`. */
function scopedName(parent: Model, name: string): string {
  if (!parent.parent) return name;
  return scopedName(parent.parent, parent.isMerged ? name : `${parent.name}::${name}`);
}

const savedEntries = new WeakMap<XmlElement, Map<string, Map<string, XmlElement>>>();

/** The entry of a model or a link in its parent's state. SDFormat 1.12 renamed the tags. */
export function savedPart(saved: XmlElement | undefined, tag: string, name: string): XmlElement | undefined {
  if (!saved) return undefined;
  const entries = savedEntries.getOrInsertComputed(saved, () => new Map()).getOrInsertComputed(tag, () => {
    const parts = [...childrenOf(saved, tag), ...childrenOf(saved, `${tag}_state`)];
    return new Map(parts.map((one) => [attributeOf(one, "name"), one]));
  });
  return entries.get(name);
}

/**
 * A world may hold {@link MAX_MODELS} models, with those that it includes. Includes may nest {@link MAX_NESTING} deep,
 * and a cycle of them is refused.
 *
 * @reference Importing Gazebo worlds
 */
export class ModelTree {
  /** Each model comes before those that it holds. */
  readonly models: Model[] = [];
  /** What may block a robot, but could not be read. */
  readonly leftOut: string[] = [];
  readonly actors: string[] = [];
  readonly #resources: Resources;
  readonly #documents = new Map<string, XmlElement>();
  readonly #deleted: ReadonlySet<string>;
  #count = 0;

  constructor(given: XmlElement, file: string, resources: Resources) {
    this.#resources = resources;
    const saved = childrenOf(given, "state").at(-1);
    const deletions = childrenOf(saved, "deletions").flatMap((one) => childrenOf(one, "name"));
    this.#deleted = new Set(deletions.map((one) => String(one["#text"])));
    const element = withInsertions(given, saved);
    const world = { name: "", where: "", element, file, saved, parent: undefined, isMerged: false, models: [] };
    this.#addModelsOf(world, [Deno.realPathSync(file)]);
    const namesOf = (tag: string): string[] =>
      childrenOf(element, tag).map((one) => attributeOf(one, "name")).filter((name) => !this.#deleted.has(name));
    this.actors.push(...namesOf("actor"));
    this.leftOut.push(...namesOf("population").map((name) => `the population ${name}`));
  }

  /** Whether `<state>` deletes a model's part of this name, or a model that holds it. */
  isDeleted(parent: Model, name: string): boolean {
    if (this.#deleted.size === 0) return false;
    if (this.#deleted.has(scopedName(parent, name))) return true;
    return parent.parent !== undefined && this.isDeleted(parent.parent, parent.name);
  }

  /** `chain` lists the files that led to the parent, its own last. */
  #addModelsOf(parent: Model, chain: readonly string[]): void {
    const action = `import ${quote(chain[0])}`;
    const add = (element: XmlElement, file: string, files: readonly string[], isMerged = false): void => {
      this.#count++;
      if (this.#count > MAX_MODELS) refuse(action, `it must hold at most ${MAX_MODELS} models`);
      if (files.length > MAX_NESTING) refuse(action, `its includes must nest at most ${MAX_NESTING} deep`);
      const name = attributeOf(element, "name");
      const where = parent.parent ? `${parent.where}/${name}` : name;
      const saved = savedPart(parent.saved, "model", name);
      const model = { name, where, element, file, saved, parent, isMerged, models: [] };
      // Other poses may be relative to a deleted model, so its parent keeps it.
      parent.models.push(model);
      if (!this.isDeleted(parent, name)) this.models.push(model);
      this.#addModelsOf(model, files);
    };
    for (const element of childrenOf(parent.element, "model")) add(element, parent.file, chain);
    for (const include of childrenOf(parent.element, "include")) {
      const uri = textOf(include, "uri") ?? "";
      const isDeleted = this.isDeleted(parent, textOf(include, "name") || basename(uri));
      if (HARMLESS_INCLUDE.test(uri)) {
        const heightM = Number(textOf(include, "pose")?.split(/\s+/)[2]);
        const isMovedGround = /ground/i.test(uri) && Math.abs(heightM) > BODY_BOTTOM_M;
        if (isMovedGround && !isDeleted) this.leftOut.push(movedGround(uri, heightM));
        continue;
      }
      const file = this.#sdfFile(uri, parent.file);
      if (file && chain.includes(file)) {
        refuse(
          action,
          `its includes must not form a cycle: ${quote(parent.file)} includes ${quote(uri)}, which leads to it`,
        );
      }
      const sdf = file ? childrenOf(this.#read(file), "sdf")[0] : undefined;
      const [model] = childrenOf(sdf, "model");
      if (file && model) add(overridden(model, include), file, [...chain, file], isSet(include, "merge"));
      else if (isDeleted || childrenOf(sdf, "light").length > 0) continue;
      else if (childrenOf(sdf, "actor").length > 0) this.actors.push(textOf(include, "name") || uri);
      else this.leftOut.push(`the include ${uri}`);
    }
  }

  #read(file: string): XmlElement {
    this.#resources.read.add(file);
    return this.#documents.getOrInsertComputed(file, () => parseXml(readText(file), file));
  }

  /** A model's folder lists a file for each version of SDFormat, of which the newest is taken. */
  #sdfFile(uri: string, from: string): string | undefined {
    const found = this.#resources.find(uri, from);
    if (!found || Deno.statSync(found).isFile) return found && Deno.realPathSync(found);
    const config = join(found, "model.config");
    const versions = existsSync(config) ? childrenOf(childrenOf(this.#read(config), "model")[0], "sdf") : [];
    const newest = versions.toSorted((a, b) =>
      attributeOf(a, "version").localeCompare(attributeOf(b, "version"), "en", { numeric: true })
    ).at(-1);
    const file = join(found, String(newest?.["#text"] || "model.sdf"));
    return existsSync(file) ? Deno.realPathSync(file) : undefined;
  }
}

export function movedGround(where: string, heightM: number): string {
  return `the ground of ${where}, at z = ${heightM}: the robot drives at z = 0`;
}

/** The world with the models that its state inserts. A saved world may list one in both places. */
function withInsertions(world: XmlElement, saved: XmlElement | undefined): XmlElement {
  const own = childrenOf(world, "model");
  const names = new Set(own.map((one) => attributeOf(one, "name")));
  const inserted = childrenOf(saved, "insertions").flatMap((one) => childrenOf(one, "model"));
  return { ...world, model: [...own, ...inserted.filter((one) => !names.has(attributeOf(one, "name")))] };
}

function overridden(model: XmlElement, include: XmlElement): XmlElement {
  return {
    ...model,
    "@name": textOf(include, "name") || model["@name"],
    "@placement_frame": textOf(include, "placement_frame") || model["@placement_frame"],
    pose: include.pose ?? model.pose,
    static: include.static ?? model.static,
    plugin: [...childrenOf(model, "plugin"), ...childrenOf(include, "plugin")],
  };
}
