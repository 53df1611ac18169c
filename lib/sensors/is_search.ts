import type { Sensor } from "./sensor.ts";

export const isSearch: Sensor<boolean> = ({ task }) => ({ read: () => task.plan.items !== undefined });
