/** Which items a request asks for by name. It reads English, and of other languages only the labels. */

import { isPlace, labelOf, type Scene } from "../../scene/mod.ts";

/** What a request says by the labels of its scene. */
export interface Naming {
  /** The labels of the items that it asks for, and of those that are a kind of them. */
  readonly labels: ReadonlySet<string>;
  /** Whether it says nothing that could tell one such item from another, as "Find my mug, please." does. */
  readonly isBare: boolean;
}

/** A word, a mark of punctuation, or a name of any number of words. */
interface Token {
  readonly text: string;
  /** For a name, the labels of the items that go by it: none for furniture or a room. */
  readonly labels?: readonly string[];
}

function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(" "));
}

const FULL_STOPS = wordSet(". ! ? ;");
const ASKING = wordSet("find bring fetch get grab locate look search where");
/** The last is what is left of "don't". */
const DENYING = wordSet("not never t");
const JOINING = wordSet(", or and the a an my our your some any");
const POLITE = wordSet("please thanks thank you can could would will go to for me us is are s it i need want now");
const PLURAL_ENDINGS = ["", "s", "es"];

const namesByScene = new WeakMap<Scene, ReadonlyMap<string, readonly string[]>>();

/** In lower case, with "CellPhone" and "cell_phone" as two words. */
function wordsOf(text: string): string[] {
  const spaced = text.normalize().replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2");
  return spaced.toLowerCase().match(/[\p{L}\p{M}\p{N}]+|[.!?;,\p{S}]/gu) ?? [];
}

/** A label and, if it is plain words, each of its endings, without their spelling: "handtowel" and "towel". */
function namesOf(label: string): string[] {
  const words = wordsOf(label);
  if (!/^[\p{L}\p{M}\s_'-]+$/u.test(label)) return [words.join("")];
  return words.map((_, i) => words.slice(i).join("")).filter((name, i) => i === 0 || name.length > 1);
}

/** Whether a label is a name or ends in it, as a hand towel is a towel and a towel holder is not. */
export function isKindOf(label: string, name: string): boolean {
  const [wanted] = namesOf(name);
  return wanted !== "" && namesOf(label).includes(wanted);
}

/** Every name in a scene. Furniture and rooms are among them, so that "towel holder" is not read as "towel". */
function namesIn({ items = [], obstacles, rooms = [] }: Scene): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const label of new Set(items.map(({ label }) => label))) {
    for (const name of namesOf(label)) names.getOrInsert(name, []).push(label);
  }
  const otherLabels = [...obstacles.filter(isPlace).map(labelOf), ...rooms.map(({ label }) => label)];
  for (const label of otherLabels) names.getOrInsert(wordsOf(label).join(""), []);
  return names;
}

/** Takes the longest name at each word, so that "butter knife" is not read as "knife". */
function tokensOf(request: string, names: ReadonlyMap<string, readonly string[]>): Token[] {
  const words = wordsOf(request);
  const mostLetters = Math.max(0, ...names.keys().map(({ length }) => length));
  const tokens: Token[] = [];
  for (let start = 0; start < words.length;) {
    let token: Token = { text: words[start] };
    let next = start + 1;
    let text = "";
    for (let end = start; end < words.length && text.length < mostLetters; end++) {
      text += words[end];
      const stems = PLURAL_ENDINGS.filter((ending) => text.endsWith(ending))
        .map((ending) => text.slice(0, text.length - ending.length));
      const name = stems.find((stem) => stem !== "" && names.has(stem));
      if (name === undefined) continue;
      token = { text, labels: names.get(name) };
      next = end + 1;
    }
    tokens.push(token);
    start = next;
  }
  return tokens;
}

function isItem({ labels = [] }: Token): boolean {
  return labels.length > 0;
}

/** The first item after a verb such as "find" in its sentence. Failing that, the first of all, as in "Mug, please." */
function firstAskedFor(tokens: readonly Token[]): { verb: number; item: number } {
  let verb: number | undefined;
  for (const [i, token] of tokens.entries()) {
    if (isItem(token) && verb !== undefined) return { verb, item: i };
    if (FULL_STOPS.has(token.text)) verb = undefined;
    if (ASKING.has(token.text) && !DENYING.has(tokens[i - 1]?.text)) verb ??= i;
  }
  return { verb: 0, item: tokens.findIndex(isItem) };
}

/**
 * A request names the first item that follows a verb such as "find" or "bring", and any that are listed with it. With
 * no such verb, it names the first item that it mentions. So "Find the cup or my mug. It is by the book." asks for cups
 * and mugs. Letter case and plurals do not matter. A label that ends in the name counts too: a `hand towel` is a towel,
 * and a `towel holder` is not.
 *
 * @reference Search
 */
export function namingOf(request: string, scene: Scene): Naming {
  const tokens = tokensOf(request, namesByScene.getOrInsertComputed(scene, namesIn));
  const { verb, item } = firstAskedFor(tokens);
  if (item < 0) return { labels: new Set(), isBare: false };
  const listEnd = tokens.findIndex((token, i) => i > item && !isItem(token) && !JOINING.has(token.text));
  const listed = tokens.slice(item, listEnd < 0 ? undefined : listEnd);
  const isFiller = ({ text }: Token): boolean => [FULL_STOPS, ASKING, JOINING, POLITE].some((set) => set.has(text));
  const isBare = tokens.every((token, i) => i < verb ? !token.labels : listed.includes(token) || isFiller(token));
  return { labels: new Set(listed.flatMap(({ labels = [] }) => labels)), isBare };
}
