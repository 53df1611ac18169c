import { layoutOf, type Obstacle } from "../scene/mod.ts";
import type { Sensor } from "./sensor.ts";

export const map: Sensor<readonly Obstacle[]> = ({ task }) => {
  const layout = layoutOf(task.scene);
  return { read: () => layout.map };
};
