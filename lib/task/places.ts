import { centerOf, type GoalRegion, isWithin } from "../geometry/mod.ts";
import { deepFreeze, isPlace, labelOf, layoutOf, roomAt, type Scene } from "../scene/mod.ts";
import type { Place } from "./channels.ts";
import type { Task } from "./task.ts";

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

  constructor({ scene, testCase: { arrivalM }, labelsToDeclare }: Task) {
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
