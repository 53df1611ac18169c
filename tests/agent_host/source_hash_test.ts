import assert from "node:assert/strict";
import { join } from "node:path";
import { readSources } from "../../lib/agent_host/source_hash.ts";
import { sha256 } from "../../lib/input/mod.ts";
import { tempDir, write } from "../support/files.ts";

const FILES = { "a.ts": "export type A = 1;", "b.ts": "export const b = <number> 2;", "c.json": "{}", "bad.ts": "(" };

/** An agent's file name and text, and the files that its hash covers, in the order that stored runs rely on. */
const AGENTS = [
  ["types.ts", 'import type { A } from "./a.ts";\nexport * from "./b.ts";\nimport "zod";', ["a.ts", "b.ts"]],
  ["data.js", "import c from './c.json' with { type: 'json' };\nimport './gone.ts';", ["c.json"]],
  ["late.ts", 'type B = typeof import("./b.ts");\nawait import("./a.ts");\nimport "./b.ts";', ["b.ts", "a.ts"]],
  ["view.tsx", 'import "./b.ts";\nconst p = <p>it\'s {1 as number}</p>;\nimport "./a.ts";', ["b.ts", "a.ts"]],
  ["words.ts", '// import "./a.ts";\nconst text = `from "./b.ts"`;', []],
  ["unused.ts", 'export const load = () => import("./bad.ts");', ["bad.ts"]],
];

for (const [name, text, covered] of AGENTS) {
  Deno.test(`readSources() covers ${name} and what it imports`, async () => {
    const dir = tempDir();
    for (const [file, content] of Object.entries({ ...FILES, [name]: text })) write(join(dir, file), content);
    const hashes = [text, ...covered.map((file) => FILES[file])].map((content) => sha256(content));
    assert.equal((await readSources(join(dir, name))).hash, sha256(hashes.join()).slice(0, 16));
  });
}
