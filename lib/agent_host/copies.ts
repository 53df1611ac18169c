import type { z } from "zod";
import type { Agent, Context, Observation } from "../agent/mod.ts";
import { type ModelRequest, toJson } from "../model/mod.ts";
import type { Channels } from "../task/mod.ts";

/** Parsed afresh, so that what an agent does to its options lasts for one episode. */
export function ownOptions({ options }: Pick<Agent, "options">, given: Context["options"]): Context["options"] {
  return (options as z.ZodType<Context["options"]> | undefined)?.parse(structuredClone(given)) ?? {};
}

/** A request as it would arrive from another process. */
export function copyOfRequest({ images, ...asJson }: ModelRequest): ModelRequest {
  return { ...JSON.parse(toJson(asJson)), images };
}

/** A user's agent may sort or edit these parts, wherever it runs. The senses share them, frozen. */
export function withOwnParts(observation: Observation & Partial<Channels>): Observation {
  const { scan, places } = observation;
  const own: { -readonly [Name in keyof typeof observation]: typeof observation[Name] } = { ...observation };
  if (scan) own.scan = { ...scan, mount: scan.mount && [...scan.mount] };
  if (places) own.places = places.map((place) => ({ ...place, center: [...place.center], items: [...place.items] }));
  return own;
}
