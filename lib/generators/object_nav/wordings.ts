import type { PlaceNeed } from "../../task/mod.ts";

/** The half of a suite that a wording or a style belongs to. */
export type Split = PlaceNeed["split"];

/** What tells a piece from others of its kind. Each is also a tag. */
export type Trait = "by_color" | "by_room" | "by_neighbour";

/** Model-labelled. Each names the wanted KIND before any other, and holds however many pieces fit. */
export const FRAMES: Readonly<Record<"named" | Trait, Readonly<Record<Split, readonly string[]>>>> = {
  named: {
    tuning: ["Find the KIND.", "Go to the KIND.", "Look for the KIND."],
    held_out: ["Take me to the KIND.", "Where is the KIND? Go there.", "Locate the KIND and stop by it."],
  },
  by_color: {
    tuning: ["Find the DETAIL KIND.", "Go to the KIND that is DETAIL."],
    held_out: [
      "Take me to the DETAIL KIND.",
      "Locate the KIND. I mean the DETAIL one.",
      "Which KIND is DETAIL? Go there.",
    ],
  },
  by_room: {
    tuning: ["Find the KIND in the DETAIL.", "Go to the KIND that is in the DETAIL."],
    held_out: [
      "Take me to the KIND that stands in the DETAIL.",
      "Locate the KIND. I mean the one in the DETAIL.",
      "Which KIND is in the DETAIL? Go there.",
    ],
  },
  by_neighbour: {
    tuning: ["Find the KIND next to the DETAIL.", "Go to the KIND that is beside the DETAIL."],
    held_out: [
      "Take me to the KIND that stands by the DETAIL.",
      "Locate the KIND. I mean the one close to the DETAIL.",
      "Which KIND has the DETAIL at its side? Go there.",
    ],
  },
};

export function fillFrame(frame: string, kind: string, detail = ""): string {
  return frame.replace(/KIND|DETAIL/g, (slot) => slot === "KIND" ? kind : detail);
}
