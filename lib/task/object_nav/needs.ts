/** A need in words, and the kinds of furniture that meet it. */
export interface PlaceNeed {
  readonly request: string;
  readonly kinds: readonly string[];
  readonly split: "tuning" | "held_out";
}

/** Each entry lists every kind that a person would accept. No request names a kind, a colour or a room. */
const REQUESTS = [
  {
    kinds: ["bed"],
    tuning: [
      "Find where I can get under the covers and go to sleep.",
      "I have fresh sheets and pillowcases. Find where they go on.",
    ],
    held_out: [
      "Find the mattress that I will spend the night on.",
      "It is late, and I want to tuck myself in. Find the place.",
      "Find where I can lie down under a duvet until morning.",
    ],
  },
  {
    kinds: ["sofa"],
    tuning: [
      "Find a soft seat that three of us can share.",
      "Find a cushioned seat where two can sit side by side and lean back.",
    ],
    held_out: [
      "Find one upholstered seat that is wide enough for the whole family.",
      "Our three guests want to sit in a row on something soft, with a backrest. Find it.",
      "Find a padded seat that is long enough to stretch out on.",
    ],
  },
  {
    kinds: ["toilet"],
    tuning: ["I need to pee. Find the place for that.", "Find something that I can flush."],
    held_out: [
      "Find where I can relieve myself.",
      "Nature calls, and it is urgent. Find where I should go.",
      "My bladder is full. Find what I need.",
    ],
  },
  {
    kinds: ["bathtub"],
    tuning: ["Find where I can have a long, hot soak.", "Find where I can lie back in warm water."],
    held_out: [
      "Find something to fill with water and bubbles, and climb into.",
      "My muscles ache, and I want to be up to my neck in hot water. Find the place.",
      "Find where a child can sit in the water and play with a rubber duck.",
    ],
  },
  {
    kinds: ["shower"],
    tuning: [
      "Find where I can wash standing up, with water falling on my head.",
      "Find a stall where I can rinse off after a run.",
    ],
    held_out: [
      "Find where I can stand under a warm spray.",
      "I want to get clean all over without sitting down. Find the place.",
      "Find a cubicle to step into and shampoo my hair.",
    ],
  },
  {
    kinds: ["sink"],
    tuning: ["Find somewhere to wash my hands.", "Find where I can fill a glass with water."],
    held_out: [
      "My fingers are sticky. Find where I can rinse them.",
      "Find a tap at waist height to wet this cloth under.",
      "Find where I can splash some cold water on my face.",
    ],
  },
  {
    kinds: ["stove"],
    tuning: ["Find where I can fry an egg.", "Find somewhere to boil a pot of pasta."],
    held_out: [
      "Find where I can heat a pan.",
      "This soup has to simmer for an hour. Find the place for it.",
      "I want to make pancakes. Find what I cook them on.",
    ],
  },
  {
    kinds: ["fridge"],
    tuning: ["Find somewhere to keep the milk cold.", "Find where I can get a chilled drink."],
    held_out: [
      "Find where these leftovers will stay fresh until tomorrow.",
      "The butter is melting. Find where it should be kept.",
      "Find where raw fish can be stored safely overnight.",
    ],
  },
  {
    kinds: ["washing machine"],
    tuning: ["Find what will get my dirty clothes clean.", "Find where I can start a load of laundry."],
    held_out: [
      "My socks are muddy. Find the appliance that deals with that.",
      "Find where the detergent and the stained shirts go in.",
      "Find what can put these towels through a hot cycle with soap.",
    ],
  },
  {
    kinds: ["television"],
    tuning: [
      "Find the big screen that we all watch the news on.",
      "Find what the family gathers in front of for a film night.",
    ],
    held_out: [
      "The match is about to be broadcast. Find the set that will show it.",
      "Find what this remote control changes the channels of.",
      "Find what the aerial and the satellite dish are wired to.",
    ],
  },
  {
    kinds: ["plant"],
    tuning: ["Find something that needs watering.", "Find something alive that has leaves."],
    held_out: [
      "Find what I should give this fertiliser to.",
      "Find something that is growing in a pot of soil.",
      "Find what will wilt if nobody looks after it.",
    ],
  },
  {
    kinds: ["bookshelf"],
    tuning: [
      "Find where I can pick out a novel to read.",
      "Find where this dictionary belongs, among the other volumes.",
    ],
    held_out: [
      "I have finished this paperback. Find where to put it back with the rest.",
      "Find where I can browse the spines for a good story.",
      "Find where the encyclopedias are lined up.",
    ],
  },
  {
    kinds: ["piano"],
    tuning: ["Find something that I can play a tune on.", "Find where I can practise my scales."],
    held_out: [
      "Find an instrument to accompany a singer.",
      "I have the sheet music for a sonata. Find where I can try it.",
      "Find what the tuner has come to work on.",
    ],
  },
  {
    kinds: ["desk"],
    tuning: [
      "Find the furniture that is made for doing paperwork at.",
      "Find a proper workplace for my computer and files.",
    ],
    held_out: [
      "Find the spot that is set up for working from home.",
      "Find the writing surface that is meant for homework, not for meals.",
      "Find where someone here does a day of office work.",
    ],
  },
  {
    kinds: ["dining table"],
    tuning: ["Find where we can all sit down to dinner.", "Find where I should lay the plates and cutlery for a meal."],
    held_out: [
      "Lunch is ready. Find where the family gathers round to eat it.",
      "Find where to set places for our supper guests.",
      "Find where two of us can sit face to face over breakfast.",
    ],
  },
  {
    kinds: ["wardrobe"],
    tuning: ["Find where I can hang up my shirts.", "Find where a long dress can be put away on its hanger."],
    held_out: [
      "Find where my suit can hang behind closed doors.",
      "These blouses are ironed and on hangers. Find where they are kept.",
      "Find the tall piece of furniture that I pick an outfit from.",
    ],
  },
  {
    kinds: ["armchair"],
    tuning: [
      "Find a deep, cushioned seat for just one person.",
      "Find a big, soft seat that I will not have to share.",
    ],
    held_out: [
      "Find an upholstered seat for one to doze in.",
      "Grandfather wants a plush lounge seat all to himself. Find one.",
      "Find a cosy single seat with padded sides to curl up in.",
    ],
  },
  {
    kinds: ["armchair", "sofa"],
    tuning: ["Find a soft seat to lounge in."],
    held_out: ["Find some upholstered furniture to sit back and relax in."],
  },
  {
    kinds: ["bathtub", "shower"],
    tuning: ["Find where I can wash my whole body."],
    held_out: ["I am muddy from head to toe. Find where I can get clean."],
  },
  {
    kinds: ["bed", "sofa"],
    tuning: ["Find somewhere to lie down for a nap."],
    held_out: ["I feel dizzy. Find something soft to lie flat on."],
  },
  {
    kinds: ["desk", "dining table"],
    tuning: ["Find where I can pull up a seat and write a letter."],
    held_out: ["Find a surface that I can sit at, with my knees under it, to do a jigsaw."],
  },
];

/** Model-labelled. */
export const PLACE_NEEDS: readonly PlaceNeed[] = REQUESTS.flatMap((entry) =>
  (["tuning", "held_out"] as const).flatMap((split) =>
    entry[split].map((request) => ({ request, kinds: entry.kinds, split }))
  )
);
