import type { Pose } from "../geometry/mod.ts";
import type { SearchProgress } from "../report/web/plan_types.ts";
import type { DecisionView } from "../report/web/report_types.ts";
import { SearchedPlaces, type Task } from "../task/mod.ts";

/** Follows the search that is on show. */
export class WatchedSearch {
  progress: SearchProgress = { searched: [], isOver: false };
  readonly #places: SearchedPlaces;

  constructor(task: Task, start: Pose) {
    this.#places = new SearchedPlaces(task);
    this.visit(start);
  }

  visit({ x, y }: Pose): void {
    const searched = [...this.progress.searched, ...this.#places.visit(x, y)];
    this.progress = { ...this.progress, searched };
  }

  decided({ chances, heading }: DecisionView): void {
    if (heading !== undefined) this.progress = { ...this.progress, heading };
    if (chances) this.progress = { ...this.progress, chances };
  }

  end(): void {
    this.progress = { ...this.progress, isOver: true };
  }
}
