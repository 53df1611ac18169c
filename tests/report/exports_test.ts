import assert from "node:assert/strict";
import { csvText } from "../../lib/report/tables/csv.ts";
import { escapeMarkdown } from "../../lib/report/mod.ts";
import { readText } from "../support/files.ts";
import { agentFile, episode, room } from "../support/run.ts";
import * as fc from "fast-check";

/** As a spreadsheet reads it, where a bare carriage return also ends a row. */
const cells = (csv) =>
  [...csv.matchAll(/("(?:[^"]|"")*"|[^,\r\n]*)(?:,|\r\n?|\n)/gy)]
    .map(([, cell]) => cell.startsWith('"') ? cell.slice(1, -1).replaceAll('""', '"') : cell);

Deno.test("results.csv never holds a formula, and negative numbers stay numbers", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@＝ \t\r\n,;"a1'), maxLength: 6 });
  await fc.assert(
    fc.property(text, fc.integer({ max: -1 }), (message, tenths) => {
      const [, , , cell, list, number, ...rest] = cells(csvText([{ message, tags: [message], gain: tenths / 10 }]));
      assert.doesNotMatch(cell, /^\s*[=+\-@＝]|^[\t\r]/);
      assert.deepEqual([cell.replace(/^'/, ""), JSON.parse(list), Number(number), rest], [
        message,
        [message],
        tenths / 10,
        [],
      ]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

Deno.test("a hostile message stays text in results.csv and summary.md", async () => {
  const message = "=1+1 | <img src=x>\n# [a](https://example.com) `b` **c** @d";
  const { dir } = await episode(room(), agentFile(`() => () => { throw ${JSON.stringify(message)}; }`));
  const withMessage = cells(readText(dir, "results.csv")).filter((cell) => cell.includes("=1+1"));
  assert.deepEqual(withMessage.map((cell) => cell.startsWith("=")), [false]);
  // Its first line is escaped in the table, and all its lines follow as an indented code block.
  assert.deepEqual(readText(dir, "summary.md").trimEnd().split("\n").slice(-4), [
    "| probe | 1 | =1+1 \\| &lt;img src=x&gt; |",
    "",
    "    probe: =1+1 | <img src=x>",
    "    # [a](https://example.com) `b` **c** @d",
  ]);
  assert.equal(
    escapeMarkdown(message),
    "=1+1 \\| &lt;img src=x&gt; \\# \\[a](https\\://example.com) \\`b\\` \\*\\*c\\*\\* \\@d",
  );
});

Deno.test("escapeMarkdown() leaves no markup in any label", async () => {
  const label = fc.string({ unit: fc.constantFrom(..."\\|<>`*~[]()!#&\r\n a1") });
  await fc.assert(
    fc.property(label, (text) => {
      assert.doesNotMatch(escapeMarkdown(text).replace(/\\./g, "x"), /[\\|<>`*~!#\r\n]|\[[^\]]*\]\(/);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
