import type { Table } from "./table.ts";

/** The words that a newcomer has to be told. */
export const TERMS: Readonly<Record<string, string>> = {
  "SPL":
    "SPL is success weighted by path length: 1 for arriving by the shortest way, less for a longer one, 0 for failing.",
  "undecided": "Undecided means that these cases show neither that two scores differ, nor that they are the same.",
  "clean success": "A clean success touched nothing.",
  "twin": "A scripted twin answers an agent's questions by rule, in a model's place. Its score is not a model's.",
  "privileged": "A privileged arm is given something that a robot would have to find out, such as the full map.",
  "baseline": "A baseline is plain code with no model, run on the same cases for comparison.",
  "blind":
    "A blind control is the same model without its evidence: the request in a search, and otherwise the pictures.",
  "arm": "An arm is one row of the leaderboard: an agent, with its model and its settings.",
};

/** What the tags of the bundled scenes say of a case. */
export const TAGS: Readonly<Record<string, string>> = {
  tuning: "the cases to tune an agent on",
  held_out: "kept back from tuning, for a final test",
  named: "the request names the thing to find",
  by_need: "the request says only what the thing is needed for",
  hinted: "the request gives clues to where the thing is",
  described: "the request picks out one of several like things",
  by_color: "the thing is described by its colour",
  by_room: "the thing is described by its room",
  by_neighbour: "the thing is described by what stands beside it",
  detour: "the way is at least 1.3 times the straight line",
  easy: "a short and fairly straight way",
  medium: "between the easiest cases and the hardest",
  hard: "a long or winding way, or a goal that is hemmed in",
  open: "few posts, and a wide lane",
  tight: "many posts, and a narrow lane",
  very_tight: "the most posts, and the narrowest lane",
  circle_crossing: "people cross a circle from all sides",
  corridor: "people walk along a corridor",
  doorway: "people share a doorway with the robot",
  u_pocket: "a U-shaped pocket lies on the straight line",
  behind_wall: "the goal is just behind a wall",
  wrong_door: "the nearest door is the wrong one",
  narrow_gap: "a narrow gap lies on the way",
  dead_end: "a dead end points at the goal",
  look_alike: "another thing looks like the goal",
};

const ANY_TAG = Object.keys(TAGS).join("|");

/** A tag may also be an ordinary word, so it counts only in quotes, after "Tagged", or as an item of a list. */
export const TAG_PATTERN = `(?<=^|Tagged |, |")(?:${ANY_TAG})(?=$|[:,"])`;

/** Adds a note on SPL, "undecided" and each bundled tag to the first of the tables that has the word. */
export function withGlossary(tables: readonly Table[]): Table[] {
  const told = new Set<string>();
  return tables.map((table) => {
    const { title, header, rows, notes = [] } = table;
    const texts = [title, ...header, ...rows.flat(), ...notes];
    const isNew = (word: string): boolean => !told.has(word) && Boolean(told.add(word));
    const terms = ["SPL", "undecided"].filter((term) => texts.some((text) => text.includes(term))).filter(isNew);
    const tags = texts.flatMap((text) => text.match(new RegExp(TAG_PATTERN, "g")) ?? []).filter(isNew);
    const meanings = [...terms.map((term) => TERMS[term]), ...tags.map((tag) => `Tagged ${tag}: ${TAGS[tag]}.`)];
    return { ...table, notes: [...notes, ...meanings] };
  });
}
