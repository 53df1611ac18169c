import type { Sensor } from "./sensor.ts";

export const request: Sensor<string> = ({ task }) => ({ read: () => task.request });
