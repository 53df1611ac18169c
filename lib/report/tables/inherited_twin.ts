import { inheritedTwinNote } from "../../grade/mod.ts";
import type { Arm } from "../../recording/mod.ts";

/** A caution for each variant whose twin was written for the agent that it was made from. */
export function inheritedTwinNotes(arms: readonly Pick<Arm, "agent" | "inheritsTwin">[]): string[] {
  const agents = new Set(arms.filter(({ inheritsTwin }) => inheritsTwin).map(({ agent }) => agent));
  return [...agents].map(inheritedTwinNote);
}
