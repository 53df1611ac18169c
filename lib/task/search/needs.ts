/** A request that gives a need and names no item, with every item of `ITEM_LABELS` that meets it. */
export interface Need {
  readonly request: string;
  readonly labels: readonly string[];
}

export function need(labels: readonly string[], ...requests: string[]): Need[] {
  return requests.map((request) => ({ request, labels }));
}

/** The sentences and their items are model-labelled. */
export const NEEDS: readonly Need[] = [
  need(
    ["alarm clock", "cell phone"],
    "I must be up at six. Find something that will ring to wake me.",
    "I'm taking a nap and mustn't oversleep. Find me something to set.",
  ),
  need(
    ["alarm clock", "cell phone", "laptop", "watch"],
    "I've lost track of the hour. Find something that shows the time.",
  ),
  need(
    ["apple"],
    "I'd like a sweet, crunchy piece of fruit.",
    "I'm baking a fruit pie. Find something for the filling.",
  ),
  need(["apple", "bread", "lettuce", "tomato"], "I'm hungry. Find something I can eat without cooking it."),
  need(["baseball bat"], "My friend is ready to pitch. Find me something to hit a home run with."),
  need(["baseball bat", "basketball", "tennis racket"], "We're off to the park. Find some gear for a ball game."),
  need(["basketball"], "I feel like shooting some hoops. Find what I need."),
  need(["book"], "I'd like to lose myself in a long story, away from any screen."),
  need(
    ["book", "newspaper"],
    "Find me something to read that has no screen.",
    "I have a long train ride ahead. Find something with pages to read.",
  ),
  need(["bottle"], "I'm going on a hike. Find something to carry my drinking water in."),
  need(["bottle", "cup", "mug"], "I'm thirsty. Find something I can fill with water and drink from."),
  need(["bowl"], "I'm having cereal and milk. Find something to put them in.", "Find something to serve my soup in."),
  need(["bowl", "plate"], "The pasta is ready. Find something to serve my helping in."),
  need(
    ["bread"],
    "I'd like some toast. Find what it is made from.",
    "I have ham and cheese, but nothing to put round them for a sandwich.",
  ),
  need(
    ["butter knife", "knife"],
    "Find something with a blade to spread jam on my toast.",
    "I need to cut this sandwich in half.",
  ),
  need(
    ["candle"],
    "The power is out and I have matches. Find something to light.",
    "I'd like a small flame for a romantic dinner.",
  ),
  need(["cd"], "My old stereo has an empty tray. Find some music to put in it."),
  need(
    ["cell phone"],
    "I need to ring my sister while I walk to the station.",
    "Find something pocket-sized that I can send a text with.",
  ),
  need(["cell phone", "laptop"], "I need to check my email.", "Find something I can look up the train times on."),
  need(
    ["cloth", "dish sponge", "hand towel", "paper towel roll", "tissue box", "toilet paper", "towel"],
    "I've spilled some water. Find something to soak it up.",
  ),
  need(["cloth", "dish sponge"], "Find something I can wet, scrub the tiles with, and rinse out afterwards."),
  need(
    ["credit card"],
    "I'm out of cash. Find the bit of plastic that I pay with.",
    "The online shop wants my sixteen digits and an expiry date.",
  ),
  need(
    ["cup", "mug"],
    "I've made coffee. Find something to drink it from.",
    "The tea has brewed, and I have nothing to sip it from.",
  ),
  need(["dish sponge"], "It's my turn to wash up after dinner. Find something to scrub with."),
  need(["dumbbell"], "I want to work on my biceps. Find something made for lifting."),
  need(
    ["egg"],
    "I'm making an omelette. Find the main ingredient.",
    "Find something I can crack and scramble for breakfast.",
  ),
  need(["fork"], "Find something to twirl my spaghetti with.", "I need something with prongs to eat my salad."),
  need(["fork", "spoon"], "My rice is getting cold. Find something to eat it with."),
  need(["hand towel", "towel"], "I've just washed my face. Find something soft and washable to dry it with."),
  need(["kettle", "pot"], "I need to boil a litre of water. Find something to do it in."),
  need(["key chain"], "I'm going out and need to lock the front door.", "I can't unlock the car. Find what I need."),
  need(["knife"], "I have onions to chop. Find something sharp.", "Find something to carve the roast with."),
  need(["ladle"], "The soup is ready. Find something with a long handle to scoop out servings."),
  need(
    ["laptop"],
    "I have a long report to type. Find something with a keyboard.",
    "I need to work on a big spreadsheet.",
  ),
  need(["lettuce"], "My burger needs something green and leafy."),
  need(["lettuce", "tomato"], "I'm making a garden salad. Find a vegetable that can go in raw."),
  need(
    ["newspaper"],
    "I'd like to see today's headlines in print.",
    "I want to do this morning's crossword. Find what it is printed in.",
  ),
  need(["pan"], "I want to fry some bacon. Find something shallow to do it in."),
  need(["pan", "pot"], "Find something to heat this sauce in on the stove."),
  need(
    ["paper towel roll", "tissue box", "toilet paper"],
    "My nose is running. Find something disposable to wipe it with.",
  ),
  need(["pen"], "I have to sign this form in ink."),
  need(
    ["pen", "pencil"],
    "I have a notepad, but nothing to write with.",
    "Find something to scribble a shopping list with.",
  ),
  need(["pencil"], "I want to sketch, with something that I can erase."),
  need(
    ["pepper shaker", "salt shaker"],
    "This soup is bland. Find something to season it with.",
    "My dinner needs a sprinkle of seasoning.",
  ),
  need(
    ["pillow"],
    "My neck aches. Find something made for resting my head on.",
    "I'm lying down on the floor, and want something soft under my head.",
  ),
  need(["plate"], "Find something flat to serve a slice of cake on."),
  need(["potato"], "I'm making French fries. Find the main ingredient.", "Find a vegetable that I can boil and mash."),
  need(
    ["remote control"],
    "I want to change the channel without getting up.",
    "The television is too loud, and I can't turn it down from here.",
  ),
  need(
    ["soap bar", "soap bottle"],
    "My hands are greasy. Find something to lather them with.",
    "I need something that makes suds, to wash my hands.",
  ),
  need(["spatula"], "These burgers need flipping. Find the right tool."),
  need(
    ["spoon"],
    "Find something to eat my yoghurt with.",
    "I've put sugar in my tea, and need something small to stir it.",
  ),
  need(
    ["spray bottle"],
    "The ferns need misting. Find something to do it with.",
    "I'm cleaning the windows. Find something to squirt a fine mist with.",
  ),
  need(["statue"], "I'm learning to draw. Find a small sculpted figure for me to copy."),
  need(["statue", "vase"], "The mantelpiece looks bare. Find an ornament, made of stone or china, to stand on it."),
  need(["teddy bear"], "The toddler won't sleep without a cuddly toy."),
  need(["tennis racket"], "I've booked a court to practise my backhand. Find what I need."),
  need(["toilet paper"], "A guest on the loo has run out of something to wipe with. Find a proper refill."),
  need(["tomato"], "I'm making ketchup from scratch. Find the main ingredient."),
  need(
    ["vase"],
    "I've been given flowers. Find something made to display them in.",
    "These roses need water, and something pretty to stand in.",
  ),
  need(["watch"], "I want to wear something on my wrist that tells the time."),
  need(
    ["wine bottle"],
    "We're celebrating. Find something to uncork.",
    "Our guests would like a glass of red with dinner.",
  ),
].flat();
