import { readText, ROOT } from "./files.ts";

/** The code of the manual's example that uses a name. */
function example(page, name) {
  const blocks = [...readText(ROOT, "docs", page).matchAll(/```ts\n([^]*?)```/g)].map(([, code]) => code);
  return blocks.find((code) => code.includes(name));
}

export const NAVIGATOR = example("agents.md", "MapNavigator");
export const SEARCHER = example("search.md", "searchPolicy");
