import { quote } from "../../input/mod.ts";
import { isPlace, type Item, type Scene, type SearchGoal, withoutItemShapes } from "../../scene/mod.ts";
import { defineTask } from "../definition.ts";
import { namingOf } from "../search/naming.ts";

function wantedItems({ items }: Scene, goal: SearchGoal): Item[] {
  return items!.filter(({ id }) => goal.items.includes(id));
}

/**
 * A tour of all the furniture, as the way to the item would give it away. A tour of n points in an area A is about
 * √(nA) long (Beardwood, Halton and Hammersley, 1959), and the diagonal allows for a long, thin floor.
 */
function furnitureTourM({ bounds: [minX, minY, maxX, maxY], obstacles }: Scene): number {
  const widthM = maxX - minX;
  const depthM = maxY - minY;
  return Math.sqrt(obstacles.filter(isPlace).length * widthM * depthM) + Math.hypot(widthM, depthM);
}

/** Find a small thing that is asked for in words. It is seen only from near the piece of furniture that holds it. */
export default defineTask<SearchGoal>({
  privileged: ["goal"],
  prepare({ goal, scene }) {
    const items = wantedItems(scene, goal);
    const label = [...new Set(items.map(({ label }) => label))].sort().join(" or ");
    const holders = scene.obstacles.filter(({ id }) => items.some(({ on }) => on === id));
    return {
      request: `Find the ${label}.`,
      legs: [holders.map(({ id }) => ({ object: id }))],
      label,
      items: goal.items,
      allowedM: furnitureTourM(withoutItemShapes(scene)),
    };
  },
  check({ goal, scene, request }) {
    const { labels, isBare } = namingOf(request, scene);
    const holders = new Set(wantedItems(scene, goal).map(({ on }) => on));
    const uncounted = isBare && scene.items!.find(({ label, on }) => labels.has(label) && !holders.has(on));
    if (!uncounted) return undefined;
    return `"goal.items" must list every item that answers ${quote(request)}: ` +
      `add ${quote(uncounted.id)} (${uncounted.label}), or give a "request" that tells them apart`;
  },
});
