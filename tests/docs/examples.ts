/** Reads the examples of the manual. */

import { join } from "node:path";
import { ROOT, walk } from "../support/files.ts";

export const GUIDES = [...walk(join(ROOT, "docs/guides"))].sort();

/** The fenced blocks of a page. One has a `file` if the paragraph before it says to save it as that. */
export function blocksOf(markdown) {
  return [...markdown.matchAll(/((?:^.+\n)*)\n```(\w*)\n([^]*?)^```/gm)].map(([, paragraph, language, code]) => ({
    file: paragraph.match(/\bsave\b[^`]*\bas\s+`([^`]+)`/i)?.[1],
    language,
    code,
  }));
}

/** The commands of a shell script, each on one line and without its comment. */
export const linesOf = (script) =>
  script.replaceAll("\\\n", "").split("\n").map((line) => line.replace(/(^|\s)#.*/, "").trim()).filter(Boolean);

/** The words of a line's naveval command or Deno task, up to any pipe or redirection. */
export function argsOf(line) {
  const [, rest] = line.match(/(?:\bdeno\S* task|(?<![\w./-])naveval) +([a-z].*)/) ?? [];
  const words = rest?.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g);
  const end = words?.findIndex((word) => /^[|&;>]/.test(word));
  return words?.slice(0, end < 0 ? undefined : end).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}
