import type { Model } from "./models.ts";
import { attributeOf, childrenOf, isTrue } from "./xml.ts";

/** Plugins that set a pose or a speed, which even a static model obeys. */
const MOVES = /anim|drive(?!r)|follow|(?<!re)mov(e|ing)|patrol|trajectory|velocity|wander|waypoint/i;
/** Plugins that only sense, report or glow. Any other may push a model that is free to move. */
const PASSIVE =
  /battery|bumper|camera|contact|gps|imu(?!l)|label|laser|ledplugin|lidar|(?<!f)light|p3d|publish|sensor|thermal|touch/i;

export function isStatic({ element, parent }: Model): boolean {
  return isTrue(element, "static") || (parent !== undefined && isStatic(parent));
}

/** The plugin that moves a model in Gazebo, or the model that holds it. */
export function movingPlugin(model: Model): string | undefined {
  if (!model.parent) return undefined;
  for (const plugin of childrenOf(model.element, "plugin")) {
    const title = attributeOf(plugin, "filename") || attributeOf(plugin, "name");
    const words = `${title} ${attributeOf(plugin, "name")}`;
    if (MOVES.test(words) || !(isStatic(model) || PASSIVE.test(words))) return title;
  }
  return movingPlugin(model.parent);
}
