import type { Observation } from "../../agent/mod.ts";
import type { Options } from "./questions.ts";

export function stateFor({ request }: Observation<"request" | "places" | "map">, _options: Options): string {
  return `"${request}"`;
}
