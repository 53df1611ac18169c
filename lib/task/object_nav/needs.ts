/** A need in words, and the kinds of furniture that meet it. */
export interface PlaceNeed {
  readonly request: string;
  readonly kinds: readonly string[];
  readonly split: "tuning" | "held_out";
}

/** Model-labelled. */
export const PLACE_NEEDS: readonly PlaceNeed[] = [
  { request: "Find somewhere to wash my hands.", kinds: ["sink"], split: "tuning" },
];
