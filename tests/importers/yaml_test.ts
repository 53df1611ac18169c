import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseYaml } from "../../lib/importers/yaml.ts";

const parse = (text) => Promise.try(parseYaml, text, "a.yaml");

Deno.test("parseYaml() reads YAML 1.1 as users save it", async () => {
  assert.deepEqual(
    await parse("\uFEFFa: 1\r\na: True\r\ny: n\r\nb: 1e-3\r\nc: off\rd: e3\r\ne: 2020-01-02\r\n---\r\n"),
    { a: true, y: "n", b: 0.001, c: false, d: "e3", e: "2020-01-02" },
  );
  const { c } = await parse("a: &a {p: 1, q: 1}\nb: &b {p: 2, r: 2}\nc: {q: 3, <<: [*a, *b]}");
  assert.deepEqual(c, { p: 1, q: 3, r: 2 });
});

Deno.test("parseYaml() merges one anchor hundreds of times, and lets the last of two merge keys win", async () => {
  const obstacles = await parse(`- &a {shape: {radius: 1}}\n${"- {<<: *a, x: 2}\n".repeat(900)}`);
  assert.deepEqual(obstacles[900], { shape: { radius: 1 }, x: 2 });
  assert.deepEqual(await parse("{<<: {p: 1, q: 1}, <<: {p: 2}}"), { p: 2, q: 1 });
});

Deno.test("parseYaml() refuses what only its aliases make too large, too deep or endless", async () => {
  const chain = (length, link) => Array.from({ length }, (_, i) => `- &k${i + 1} ${link(`*k${i}`)}`).join("\n");
  await assert.rejects(parse(`- &k0 {}\n${chain(30, (k) => `{<<: [${k}, ${k}]}`)}`), /aliases are expanded/);
  await assert.rejects(parse(`- &k0 1\n${chain(70, (k) => `[${k}]`)}`), /nest at most 64/);
  await assert.rejects(parse(`- &a [${"1,".repeat(2000)}]\n${"- *a\n".repeat(600)}`), /at most 1000000 values/);
  await assert.rejects(parse("&a {<<: *a}"), /alias "a"/);
  await assert.rejects(parse("<<: 1"), /"a.yaml" as it must be YAML: Merge sources/);
});

Deno.test("parseYaml() refuses broken files and those past a limit", async () => {
  const bomb = Array.from({ length: 30 }, (_, i) => `k${i + 1}: &k${i + 1} [*k${i}, *k${i}]`).join("\n");
  await assert.rejects(parse(`k0: &k0 1\n${bomb}`), /aliases are expanded/);
  await assert.rejects(parse("a: &a [*a]"), /alias "a"/);
  await assert.rejects(parse("[".repeat(100_000)), /nest at most 64/);
  await assert.rejects(parse("#".repeat(3e6)), /at most \d+ characters/);
  await assert.rejects(parse("a: 1\n---\nb: 1"), /one YAML document/);
  await assert.rejects(parse("a: 1\n\tb: 1"), /"a.yaml" as it must be YAML.* line \d/);
});

Deno.test("parseYaml() names the first fault of a file that is all faults, and leaves stack traces on", async () => {
  const { stackTraceLimit } = Error;
  await assert.rejects(parse(`a: 1\nb: [${",\n".repeat(50_000)}]`), /Unexpected , .* at line [23]$/);
  await assert.rejects(parse(`a: 1\nb: ["${"\\q".repeat(1e6)}"]`), /Invalid escape sequence .* at line 2$/);
  assert.equal(Error.stackTraceLimit, stackTraceLimit);
});

Deno.test("parseYaml() reads any JSON as JSON does", async () => {
  await fc.assert(
    fc.asyncProperty(fc.json({ maxDepth: 4 }), async (text) => {
      assert.deepEqual(await parse(text), JSON.parse(text));
    }),
    { seed: 1 },
  );
});
