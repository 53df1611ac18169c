/** Whoever writes or tunes a searcher should not read this file: a score on `held_out` would then mean less. */

import type { Language } from "./language.ts";
import { need } from "./needs.ts";

const NEEDS = [
  need(["book"], "I've finished chapter nine and must know how it ends.", "The library wants its loan back by Friday."),
  need(["book", "newspaper"], "I'd like some printed matter to pass an hour in the garden."),
  need(["newspaper"], "I wonder what the editor wrote about yesterday's election."),
  need(["butter knife", "knife"], "This scone has to be split and covered in cream. Fetch the utensil for it."),
  need(["knife"], "The pumpkin is too tough to break by hand. Fetch a keen edge."),
  need(["cloth", "dish sponge"], "The baking tray is caked in grease. Fetch something reusable to rub it clean."),
  need(["dish sponge"], "Fetch the squashy, porous pad that gets crockery clean."),
  need(["hand towel"], "My fingers are dripping. Fetch the fluffy fabric that is meant for them."),
  need(
    ["paper towel roll", "tissue box", "toilet paper"],
    "That film made me cry. Fetch a throwaway sheet to dab my eyes.",
  ),
  need(["toilet paper"], "Only the cardboard tube is left in the lavatory. Fetch a replacement."),
  need(
    ["cup", "mug"],
    "The cocoa is hot. Fetch something with a handle to pour mine into.",
    "Our neighbour has come round for an espresso. Fetch a vessel for it.",
  ),
  need(["egg"], "The meringue recipe calls for one more white.", "Fetch what the hen laid."),
  need(["potato"], "Fetch a starchy tuber to bake in its jacket.", "I'm one spud short for the gratin."),
  need(
    ["key chain"],
    "The shed is padlocked. Fetch the jingling bunch that opens it.",
    "The locksmith cut me a spare. Fetch the ring that the others hang on.",
  ),
  need(["pen"], "The cheque must be filled in so that nobody can rub it out."),
  need(["pen", "pencil"], "I must jot down this number before I forget it.", "Fetch something to fill in a sudoku."),
  need(["pencil"], "The exam allows only graphite."),
  need(["pepper shaker"], "My steak wants a dusting of the black spice that makes one sneeze."),
  need(["salt shaker"], "These chips want a few white grains from the sea."),
  need(["pepper shaker", "salt shaker"], "The stew tastes of nothing. Fetch either half of the cruet set."),
  need(
    ["pillow"],
    "A friend is staying over, and has a blanket but nothing to lay her cheek on.",
    "The nurse says to prop up my ankle on something stuffed with feathers.",
  ),
  need(
    ["remote control"],
    "The adverts are on. Fetch the gadget with the mute button.",
    "I want to pause the film from where I'm sitting.",
  ),
  need(["spatula"], "The pancake is ready to be turned over.", "Fetch a flat utensil to slide under the fish."),
  need(
    ["spray bottle"],
    "These shirts need a spritz of water before I iron them.",
    "Fetch the thing with a trigger and a nozzle.",
  ),
  need(["wine bottle"], "The risotto calls for a splash of Chardonnay."),
].flat();

/** The language of the `held_out` half of `search_large`. */
export const HELD_OUT_LANGUAGE: Language = {
  items: [...new Set(NEEDS.flatMap(({ labels }) => labels))].sort(),
  needs: NEEDS,
  rooms: {
    "bathroom": ["place for shaving and shampooing", "part of the house with the loo"],
    "bedroom": ["place for dreaming and snoring", "part of the house we wake up in"],
    "corridor": ["hallway", "passage between the doors"],
    "dining room": ["formal setting for dinner parties", "part of the house reserved for supper"],
    "kitchen": ["place for baking and frying", "part of the house a chef would run"],
    "living room": ["lounge", "place for family film nights"],
    "study": ["quiet place for doing the accounts", "part of the house I telecommute from"],
    "utility room": ["place for detergent and dirty linen", "part of the house with the spin cycle"],
  },
  furniture: {
    "armchair": ["upholstered one-seater", "comfy spot for a single lounger"],
    "bathtub": ["thing you fill for a bubbly wallow", "enamel trough for bathing"],
    "bed": ["thing you tuck yourself into", "frame under a duvet"],
    "bedside table": ["nightstand", "perch for a dozer's lamp"],
    "bookshelf": ["home library", "case lined with paperbacks"],
    "chair": ["thing you pull up to have supper", "hard-backed perch for a dinner guest"],
    "coffee table": ["knee-high slab for magazines and snacks", "squat centrepiece of the lounge"],
    "counter": ["built-in bench for slicing and kneading", "run of wall-side cooking space"],
    "desk": ["workstation", "thing you do homework at"],
    "dining table": ["thing you lay for supper", "board the family gathers at for lunch"],
    "dresser": ["bureau of folded jumpers", "thing you pull open for underwear"],
    "fridge": ["icebox", "humming cabinet that stops leftovers spoiling"],
    "kitchen island": ["cook's block in the middle of the floor", "detached bench for slicing and kneading"],
    "kitchen sink": ["thing you rinse crockery in", "tap and drain for dirty cutlery"],
    "office chair": ["typist's perch on castors", "thing you spin on between emails"],
    "sofa": ["settee", "upholstered three-seater"],
    "stove": ["hob", "thing you simmer a stew on"],
    "toilet": ["lavatory pedestal", "porcelain throne"],
    "tv stand": ["media cabinet", "thing the telly rests on"],
    "wardrobe": ["closet", "thing you open to reach the hangers"],
    "washbasin": ["thing you lean over to shave", "tap and drain for rinsing toothpaste away"],
  },
  frames: {
    in: {
      meant: [
        "Nobody has taken it out of {a} since I used it there.",
        "Head straight for {a}.",
        "I doubted it was in {a}, yet so it is.",
        "You'd be wrong to pass over {any}.",
        "It never made it out of {a}.",
      ],
      ruledOut: [
        "It is long gone from {any}.",
        "You'd come back empty-handed from {any}.",
        "The others swear it's in {a}, and they are mistaken.",
        "Cross {any} off your list.",
        "It has never been inside {any}.",
      ],
    },
    on: {
      meant: [
        "Nobody has moved it since I set it down at {a}.",
        "No, it hasn't gone from its spot at {a}.",
        "Your best bet by far is {a}.",
        "Checking {a} will pay off.",
      ],
      ruledOut: [
        "Checking {any} will get you nowhere.",
        "You can safely pass over {any}.",
        "It used to live at {a}, but those days are over.",
        "Never mind {any}.",
      ],
    },
    beside: {
      meant: [
        "Its resting place all but touches {a}.",
        "There's hardly a gap between its perch and {a}.",
        "You won't go wrong with the neighbours of {a}.",
        "Something adjoining {a} has it.",
      ],
      ruledOut: [
        "The neighbours of {any} are a dead end.",
        "Its resting place doesn't adjoin {any}.",
        "Anything adjoining {a} can be left alone.",
        "There's a good gap between its perch and {any}.",
      ],
    },
    with: {
      meant: [
        "It shares four walls with {a}.",
        "No doorway separates it from {a}.",
        "Once you reach {a}, you needn't change rooms.",
      ],
      ruledOut: [
        "From {any}, you'd have to change rooms.",
        "It doesn't share a room with {any}.",
        "If the room contains {a}, move on.",
      ],
    },
  },
};
