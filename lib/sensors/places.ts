import { centerOf, type GoalRegion, isWithin, type Point } from "../geometry/mod.ts";
import { deepFreeze, isPlace, labelOf, layoutOf, roomAt, type Scene } from "../scene/mod.ts";
import type { SensedTask, Sensor } from "./sensor.ts";

/**
 * Each entry of the channel `places` is a piece of furniture.
 *
 * @reference Channels in detail
 */
export interface Place {
  /** Its obstacle's id. */
  readonly id: string;
  /** What it is called. */
  readonly label: string;
  /** The label of the room that holds its centre; null for none. */
  readonly room: string | null;
  /** In the world frame. */
  readonly center: Point;
  /** It is searched once the robot has been this near to its edge, with no wall between. */
  readonly arrivalM: number;
  /** Whether the robot has been that near. */
  readonly isSearched: boolean;
  /** The labels of what lies on it. Empty until it is searched. */
  readonly items: readonly string[];
  /** Whether the request names one of its `items`. Only a searched place has it, and only where a search must be declared. */
  readonly hasNamedItem?: boolean;
}

const unsearchedLists = new WeakMap<Scene, Map<number, readonly Place[]>>();

function unsearchedPlaces(scene: Scene, arrivalM: number): readonly Place[] {
  return unsearchedLists.getOrInsertComputed(scene, () => new Map()).getOrInsertComputed(arrivalM, () =>
    deepFreeze(
      scene.obstacles.filter(isPlace).map((piece) => {
        const [x, y] = centerOf(piece);
        const room = roomAt(scene, [x, y])?.label ?? null;
        return { id: piece.id, label: labelOf(piece), room, center: [x, y], arrivalM, isSearched: false, items: [] };
      }),
    ));
}

/** The furniture of a scene, and which of it the robot has come near enough to search. */
export class SearchedPlaces {
  /** The same object until another piece is searched. */
  places: readonly Place[];
  readonly #scene: Scene;
  /** The regions of the pieces that are left, by their index. */
  readonly #left: Map<number, GoalRegion>;
  readonly #named: ReadonlySet<string> | undefined;

  constructor({ scene, testCase: { arrivalM }, labelsToDeclare }: SensedTask) {
    const layout = layoutOf(scene);
    this.#scene = scene;
    this.#named = labelsToDeclare;
    this.places = unsearchedPlaces(scene, arrivalM);
    this.#left = new Map(scene.obstacles.filter(isPlace).map((piece, i) => [i, layout.regionAround(piece, arrivalM)]));
  }

  /** Searches every piece that can be searched from a position, and gives their ids. */
  visit(x: number, y: number): string[] {
    const searched: string[] = [];
    this.#left.forEach((region, index) => {
      if (!isWithin(region.bounds, x, y) || !region.contains(x, y)) return;
      const place = this.places[index];
      const items = (this.#scene.items ?? []).filter(({ on }) => on === place.id).map(({ label }) => label);
      const named = this.#named;
      const seen = {
        ...place,
        isSearched: true,
        items,
        ...named && { hasNamedItem: items.some((one) => named.has(one)) },
      };
      this.places = Object.freeze(this.places.with(index, deepFreeze(seen)));
      this.#left.delete(index);
      searched.push(place.id);
    });
    return searched;
  }
}

export const places: Sensor<readonly Place[]> = ({ task }) => {
  const searched = new SearchedPlaces(task);
  return { visit: (x, y) => searched.visit(x, y), read: () => searched.places };
};
