import { type ColorName, COLORS } from "./colors.ts";

/** Every kind that has a builder, and what else it is called. A name under several kinds means whichever suits the size best, or else the first. */
const SYNONYMS: Readonly<Record<string, string>> = {
  "dining table": "table, kitchen table, dinner table, conference table",
  "coffee table": "table, cocktail table",
  "side table": "table, end table, accent table",
  "console table": "table, console, hall table, sofa table",
  "bedside table": "nightstand, night table, bedside cabinet",
  "desk": "workstation, workbench, work table, writing table, computer table, office table, dressing table",
  "chair": "seat, dining chair, kitchen chair",
  "sofa": "couch, settee, loveseat, sectional, futon, sofa bed, chaise longue",
  "armchair": "chair, recliner, lounge chair, easy chair, club chair, accent chair, sofa chair, sofa, couch",
  "office chair": "desk chair, work chair, swivel chair, task chair, computer chair, gaming chair",
  "stool": "barstool",
  "ottoman": "footstool, footrest, pouf, pouffe",
  "bench": "pew",
  "bed": "mattress, daybed, cot, bed frame",
  "wardrobe": "closet, armoire",
  "dresser": "drawers, chest, commode, bureau",
  "cabinet": "cupboard, locker, storage, safe, kitchen cabinet",
  "filing cabinet": "file cabinet",
  "sideboard": "buffet, credenza",
  "tv stand": "tv cabinet, tv unit, tv table, tv bench, tv console, television stand, media console, media unit",
  "television": "tv, monitor",
  "bookshelf": "bookcase",
  "shelves": "shelving, shelving unit, shelf unit, rack",
  "warehouse rack": "pallet rack, storage rack, racking, rack, shelf",
  "shoe rack": "shoe shelf, shoe cabinet",
  "counter": "countertop, worktop, base cabinet, kitchen unit, kitchen cabinet, cooking bench",
  "kitchen island": "island",
  "washbasin": "sink, basin, vanity, bathroom sink",
  "kitchen sink": "sink, vanity",
  "stove": "oven, cooker, range",
  "fridge": "refrigerator, freezer",
  "microwave": "microwave oven",
  "washing machine": "washer",
  "dryer": "drier",
  "toilet": "toilette, wc, lavatory, toilet bowl",
  "bathtub": "bath, tub",
  "shower": "shower stall, shower cabin, shower cubicle, shower enclosure, bathtub, bath",
  "floor lamp": "lamp, standing lamp, standard lamp",
  "table lamp": "lamp, desk lamp, bedside lamp",
  "plant": "houseplant, flowerpot, plant pot, planter, fern, ficus, potted tree",
  "bin": "trash, trash can, garbage can, waste can, dustbin, wastebasket, wastepaper basket",
  "basket": "hamper",
  "box": "carton, crate, parcel, package",
  "suitcase": "luggage",
  "barrel": "drum, keg, cask",
  "traffic cone": "cone",
  "pallet": "skid",
  "dishwasher": "dish washer",
  "piano": "pianoforte",
};

/** Things that end in a kind's name and look nothing like it. */
const LOOKALIKES = "dog bed, cat bed, pet bed, flower bed, ceiling lamp, wall lamp, pendant lamp, hanging lamp, " +
  "street lamp, towel rack, coat rack, dish rack, drying rack, clothes rack, bike rack, fuse box, mail box, post box, " +
  "tissue box, hair dryer, hand dryer, toilet seat, game console, pine cone, power plant";

/** Words that may follow the head noun, as in `table_marble`. */
const AFTERTHOUGHTS = new Set(
  ("model mesh link visual collision static clone copy instance object obj set open closed small medium large big " +
    "long short tall low high left right single double round square wood wooden metal steel marble glass plastic gray")
    .split(" "),
);
/** What follows one of these tells more of the thing, and does not name it. */
const QUALIFIER = /[,;(]|\s(?:with|without|for|featuring|in|on|by|near|next to|beside|under|from|made|-)\s/;
const MOST_WORDS = 3;
const MOST_LETTERS = 200;

const COLOR_OF_WORD = new Map<string, ColorName>([
  ...Object.keys(COLORS).map((name) => [name, name as ColorName] as const),
  ["gray", "grey"],
  ...["wooden", "walnut", "mahogany"].map((word) => [word, "brown"] as const),
]);

/** A sort of thing that has no builder, but is drawn in its own way. */
export type Sort = "greenery" | "picture" | "mirror" | "hood" | "white";

const HEADS_OF_SORT: readonly (readonly [Sort, readonly string[]])[] = [
  ["greenery", ["tree", "bush", "hedge", "shrub"]],
  ["picture", ["painting", "picture", "poster", "print", "art", "artwork", "photo", "photograph"]],
  ["mirror", ["mirror"]],
  ["hood", ["hood", "extractor"]],
  ["white", ["lamp", "light", "chandelier", "pillow", "duvet", "towel", "plate", "paper", "radiator", "clock"]],
];

function singular(word: string): string {
  return word.replace(/lves$/, "lf").replace(/(x|ch|sh|ss)es$/, "$1").replace(/ies$/, "y").replace(/([^s])s$/, "$1");
}

/** A label in lower case, with its words apart. */
function spaced(label: string): string {
  return label.slice(0, MOST_LETTERS).replace(/([a-z])([A-Z])/g, "$1 $2").replace(/([A-Z])([A-Z][a-z]{2})/g, "$1 $2")
    .replaceAll("_", " ").toLowerCase();
}

function wordsOf(phrase: string): string[] {
  return (phrase.match(/\p{L}{2,}/gu) ?? []).map(singular);
}

/** Each name has no spaces, so that "bed side table" is "bedside table". */
function tableOfNames(): Map<string, string[]> {
  const table = new Map(LOOKALIKES.split(",").map((name): [string, string[]] => [wordsOf(name).join(""), []]));
  const own = Object.keys(SYNONYMS).map((kind) => [kind, kind]);
  for (const [kind, names] of [...own, ...Object.entries(SYNONYMS)]) {
    for (const name of names.split(",")) {
      const key = wordsOf(name).join("");
      table.set(key, [...table.get(key) ?? [], kind]);
    }
  }
  return table;
}

const KINDS_BY_NAME = tableOfNames();

/** The words of a phrase up to its head noun. */
function upToHead(phrase: string): string[] {
  const words = wordsOf(phrase);
  return words.slice(0, words.findLastIndex((word) => !AFTERTHOUGHTS.has(word) && !COLOR_OF_WORD.has(word)) + 1);
}

function kindsEnding(words: readonly string[]): readonly string[] | undefined {
  for (let count = Math.min(MOST_WORDS, words.length); count > 0; count--) {
    const kinds = KINDS_BY_NAME.get(words.slice(-count).join(""));
    if (kinds) return kinds;
  }
  return undefined;
}

/**
 * The kinds of furniture that a label may name, by its head noun. `SofaC_01` and `grey couch with cushions` are sofas,
 * and `picture of a sofa` is not. This file lists every kind with its other names.
 *
 * @reference Camera
 */
export function kindsOf(label: string): readonly string[] {
  const [subject] = spaced(label).split(QUALIFIER);
  for (const phrase of subject.split(/\sand\s|[&/]/)) {
    // A "box of books" is a box, but a "picture of a sofa" is no sofa.
    const [head, rest] = phrase.replace(/chests? of drawers/, "dresser").replace(/\b(set|pair|stack) of\b/, "").split(
      " of ",
    );
    const kinds = kindsEnding(upToHead(head));
    if (kinds || rest) return kinds ?? [];
  }
  return [];
}

/** The kind that a label most likely names, if any. */
export function kindOf(label: string): string | undefined {
  return kindsOf(label)[0];
}

/** The sort of thing that a label names, if any. */
export function sortOf(label: string): Sort | undefined {
  const head = upToHead(spaced(label).split(QUALIFIER)[0].split(" of ")[0]).at(-1) ?? "";
  return HEADS_OF_SORT.find(([, heads]) => heads.includes(head))?.[0];
}

/** The colour that a label gives its thing, if any. */
export function colorIn(label: string): ColorName | undefined {
  return wordsOf(spaced(label).split(QUALIFIER)[0]).map((word) => COLOR_OF_WORD.get(word)).find(Boolean);
}
