import type { ComponentChildren, VNode } from "preact";
import { TAG_PATTERN, TAGS, TERMS } from "../tables/glossary.ts";
import { el } from "./dom.ts";

const MEANINGS: Readonly<Record<string, string>> = {
  ...TERMS,
  ...Object.fromEntries(Object.entries(TAGS).map(([tag, text]) => [tag, `Tagged ${tag}: ${text}.`])),
};

/** Within an arm's name, such a word is left as it is. */
const WORD = new RegExp(`((?<![\\w(@+-])(?:${Object.keys(TERMS).join("|")})(?![\\w@+-])|${TAG_PATTERN})`);

function idOf(word: string): string {
  return `term-${word.replace(" ", "-")}`;
}

/** Text in which each term and tag opens its meaning at a tap or a click. It needs no script, only `meanings`. */
export function explained(text: string): ComponentChildren {
  const parts = text.split(WORD);
  return parts.map((part, i) =>
    i % 2 === 1 && parts.indexOf(part) === i
      ? el("button.term", { popovertarget: idOf(part), title: MEANINGS[part] }, part)
      : part
  );
}

/** What the terms of a page open. */
export function meanings(): VNode[] {
  return Object.entries(MEANINGS).map(([word, text]) => el("div.meaning", { id: idOf(word), popover: "auto" }, text));
}
