import { appearancesOf } from "../../camera/mod.ts";
import { type Random, randomStream, shuffled } from "../../random/mod.ts";
import {
  type Case,
  isFurniture,
  type Obstacle,
  parseScene,
  type Scene,
  SCENE_LIMITS,
  slug,
  uniqueNames,
} from "../../scene/mod.ts";
import { nameOfKind, piecesByKind, PLACE_NEEDS } from "../../task/mod.ts";
import { type CaseArea, rectangleArea } from "../case_area.ts";
import { pick } from "../homes/measure.ts";
import { drawStart } from "../starts.ts";
import { ARRIVAL_M, type Description, descriptionsOf, type PiecesByKind } from "./descriptions.ts";
import { fillFrame, FRAMES, type Split } from "./wordings.ts";

/** How ObjectNav cases are drawn. */
export interface ObjectNavOptions {
  /** Holds the starts, while the pieces may be anywhere. */
  readonly area?: CaseArea;
  /** Whose wordings to use; "tuning" by default. */
  readonly split?: Split;
  /** The kinds to ask for; by default, all that the scene has. */
  readonly kinds?: readonly string[];
  /** How often each thing has been asked. Scenes that share one spread their requests evenly between them. */
  readonly tally?: Map<string, number>;
}

/** The kinds that the suites ask for. In other scenes they come first. */
export const GOAL_KINDS: readonly string[] = [...new Set(PLACE_NEEDS.flatMap(({ kinds }) => kinds))];

/** What begins higher than this is out of the camera's view from close by. */
const HIGHEST_BASE_M = 1.5;
/** How many descriptions are tried for a start, before it goes without. */
const DESCRIPTIONS_PER_START = 3;

/** The kinds that a label and its picture disagree on, as when a low "table" is drawn as a coffee table. */
function kindsInDoubt(scene: Scene): Set<string> {
  const appearances = appearancesOf(scene);
  const names = [...piecesByKind(scene)].flatMap(([kind, pieces]) =>
    pieces.map(({ id }) => [kind, nameOfKind(appearances.get(id)?.kind ?? kind)])
  );
  return new Set(names.filter(([labelled, drawn]) => labelled !== drawn).flat());
}

/** The kinds that a scene's cases can ask for. */
export function askableKinds(scene: Scene): string[] {
  const isInView = (piece: Obstacle): boolean => isFurniture(piece) && (piece.z?.[0] ?? 0) <= HIGHEST_BASE_M;
  const inDoubt = kindsInDoubt(scene);
  return [...piecesByKind(scene)]
    .filter(([kind, pieces]) => !inDoubt.has(kind) && pieces.length <= SCENE_LIMITS.targets && pieces.some(isInView))
    .map(([kind]) => kind);
}

function caseFor(kind: string, request: string, pieces: readonly Obstacle[], tags: readonly string[]): Case {
  return {
    id: `${slug(kind, "object")}_${tags[0]}`,
    task: "object_nav",
    start: [0, 0, 0],
    request,
    goal: { objects: pieces.map(({ id }) => id) },
    arrivalM: ARRIVAL_M,
    arrival: "declared",
    contact: "slide",
    tags,
  };
}

/** The named case, and one by need where a need is known. */
function casesOfKind(
  random: Random,
  pieces: PiecesByKind,
  kind: string,
  split: Split,
  inDoubt: ReadonlySet<string>,
): Case[] {
  const named = caseFor(kind, fillFrame(pick(random, FRAMES.named[split]), kind), pieces.get(kind)!, ["named"]);
  const needs = PLACE_NEEDS.filter((need) => need.split === split && need.kinds.includes(kind))
    .filter((need) => !need.kinds.some((name) => inDoubt.has(name)));
  if (needs.length === 0) return [named];
  const need = pick(random, needs);
  const fitting = need.kinds.flatMap((name) => pieces.get(name) ?? []);
  return fitting.length > SCENE_LIMITS.targets ? [named] : [named, caseFor(kind, need.request, fitting, ["by_need"])];
}

function describedCase(random: Random, { kind, trait, detail, fitting }: Description, split: Split): Case {
  return caseFor(kind, fillFrame(pick(random, FRAMES[trait][split]), kind, detail), fitting, ["described", trait]);
}

/** The obstacles, with the colours that descriptions rely on written down, so that no new default can change them. */
function withColorsFixed(scene: Scene, descriptions: readonly Description[]): Obstacle[] {
  const byColor = descriptions.filter(({ trait }) => trait === "by_color");
  const reliedOn = new Set(byColor.flatMap(({ fitting, others }) => [...fitting, ...others]));
  const appearances = appearancesOf(scene);
  return scene.obstacles.map((one) => reliedOn.has(one) ? { ...one, color: appearances.get(one.id)!.color } : one);
}

/**
 * Adds up to `count` ObjectNav starts. From each, one kind is asked for by name and by need, and some piece of any kind
 * by a description. It takes every kind before it repeats one, beginning with the suites' 17, and asks for a label of
 * no usual kind by its own name. A kind whose label and picture disagree is left out. Colours that a description relies
 * on are written into the scene.
 *
 * @reference Generated cases
 */
export function withObjectNavCases(scene: Scene, count: number, seed: number, options: ObjectNavOptions = {}): Scene {
  const { area = rectangleArea(scene.bounds), split = "tuning", tally = new Map<string, number>() } = options;
  const key = [seed, scene.id, scene.cases.length, "object_nav"];
  const pieces = piecesByKind(scene);
  const kinds = askableKinds(scene).filter((kind) => options.kinds?.includes(kind) ?? true);
  const inDoubt = kindsInDoubt(scene);
  const descriptions = descriptionsOf(scene, pieces, kinds).filter(({ detail }) => !inDoubt.has(detail));
  const used: Description[] = [];
  const timesAsked = (name: string): number => tally.get(name) ?? 0;
  const timesUsed = (description: Description): number => used.filter((one) => one === description).length;
  // The more pieces of a kind do not fit, the less its label alone is worth, and the more often it is described.
  const wear = ({ kind, fitting, others }: Description): number =>
    (1 + timesAsked(`described ${kind}`)) * fitting.length / others.length;
  const isUnusual = (kind: string): number => Number(!GOAL_KINDS.includes(kind));

  const queue = shuffled(randomStream(...key), kinds)
    .sort((a, b) => isUnusual(a) - isUnusual(b) || timesAsked(`named ${a}`) - timesAsked(`named ${b}`));
  const unique = uniqueNames(scene.cases.map(({ id }) => id));
  const cases = [...scene.cases];
  let starts = 0;
  for (let turn = 0; turn < queue.length && starts < count; turn++) {
    const kind = queue[turn];
    const random = randomStream(...key, turn);
    const ofKind = casesOfKind(random, pieces, kind, split, inDoubt);
    const candidates = shuffled(random, descriptions)
      .sort((a, b) => timesUsed(a) - timesUsed(b) || timesAsked(a.trait) - timesAsked(b.trait) || wear(a) - wear(b));
    for (const description of [...candidates.slice(0, DESCRIPTIONS_PER_START), undefined]) {
      const drafts = description ? [...ofKind, describedCase(random, description, split)] : ofKind;
      const start = drawStart(random, scene, area, drafts);
      if (!start) continue;
      cases.push(...drafts.map((draft) => ({ ...draft, id: unique(draft.id), start })));
      const asked = description ? [description.trait, `described ${description.kind}`] : [];
      for (const name of [`named ${kind}`, ...asked]) tally.set(name, timesAsked(name) + 1);
      if (description) used.push(description);
      queue.push(kind);
      starts++;
      break;
    }
  }
  return parseScene({ ...scene, obstacles: withColorsFixed(scene, used), cases }, scene.id);
}
