import { cellAt, LETHAL, ROBOT_CELL, SIDE_CELLS } from "../../../control/costmap/costmap.ts";
import type { PlanningContext } from "../../../control/costmap/planning_context.ts";

/** By a cell's state, from unseen to hit. */
export const CELL_SYMBOLS = "?.+x#";

/** The costmap as rows of symbols. The goal and the route show only where nothing worse does. */
export function symbolRows({ costmap: { cells, route }, goal }: PlanningContext): string[] {
  const symbols = Array.from(cells, (state) => CELL_SYMBOLS[state]);
  const mark = (cell: number, symbol: string): void => {
    if (cell >= 0 && cells[cell] < LETHAL) symbols[cell] = symbol;
  };
  for (const point of route) mark(cellAt(...point), "*");
  mark(cellAt(...goal), "G");
  symbols[ROBOT_CELL] = "R";
  return Array.from(
    { length: SIDE_CELLS },
    (_, row) => symbols.slice(row * SIDE_CELLS, (row + 1) * SIDE_CELLS).join(""),
  );
}
