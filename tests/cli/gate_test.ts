import assert from "node:assert/strict";
import { join } from "node:path";
import { checkout } from "../support/checkout.ts";
import { write } from "../support/files.ts";

Deno.test("the gate passes edits to a state, and lists every other offence", async () => {
  const { dir, git, task } = await checkout();
  const relative = "lib/protocols/relative";
  const append = (file, text) => Deno.writeTextFileSync(join(dir, file), text, { append: true });
  append(`${relative}/questions.ts`, 'export const HINT = "Keep away from Deno, and fetch the open door";\n');
  write(join(dir, relative, "state/more.ts"), 'export { round } from "../../../geometry/mod.ts";\n');
  write(join(dir, "tests/protocols/relative/state_more_test.ts"), "");
  write(join(dir, relative, "state/my-idea.ts"), "export const a = `${[1].map((n) => `the process ${n / 2}`)}`;\n");
  write(
    join(dir, relative, "state/keys.ts"),
    "export const a = (b: { self?: 1 }) => ({ process: b.self, fetch() {} });\n",
  );
  assert.equal((await task("gate", "--base", "HEAD")).code, 0);

  append(`${relative}/decoder.ts`, "\n");
  append("lib/grade/metrics/scores.ts", "\n");
  await git("commit", "-qam", "Change the grader");
  append("lib/evaluate/gate.ts", "\n");
  Deno.removeSync(join(dir, "scenes/traps/dead_end.json"));
  write(join(dir, "notes.txt"), "");
  append(`${relative}/twin.ts`, "import * as r from '../../route/mod.ts';\nDeno.readTextFileSync(`x`);\n");
  append(
    `${relative}/state/more.ts`,
    'import "../../costmap/decoder.ts";\nimport "node:fs";\nconst special = "home_3";\n',
  );
  write(join(dir, relative, "state/quote.ts"), 'const a = /`/;\nimport "../../../route/mod.ts";\nconst b = /`/;\n');
  write(join(dir, relative, "state/search.ts"), 'import { MaplessNavigator } from "../../../planning/mod.ts";\n');
  write(join(dir, relative, "state/spread.ts"), "const a = `${[{}, { ...Deno }]}`;\n");
  write(join(dir, relative, "state/net.ts"), 'import { modelBackend } from "../../../model/backends/mod.ts";\n');
  write(join(dir, relative, "state/choice.ts"), "const a = true ? Deno : null;\n");
  write(join(dir, relative, "state/short.ts"), "const a = { fetch };\n");
  write(join(dir, relative, "state/late.ts"), "const a = (name: string) => import(name);\n");
  write(join(dir, relative, "state/broken.ts"), "const a = (;\n");
  append("lib/protocols/search/state.ts", 'import "./table.ts";\n');
  const { code, stdout } = await task("gate", "--base", "HEAD~1");
  assert.equal(code, 4);
  const expected = [
    /gate.ts is frozen/,
    /scores.ts is frozen/,
    /decoder.ts is frozen/,
    /notes.txt is frozen/,
    /dead_end.json is frozen/,
    /twin.ts imports route/,
    /quote.ts imports route/,
    /search.ts imports route/,
    /spread.ts could read files/,
    /net.ts imports "lib\/model\/backends\/mod.ts", which could read files/,
    /choice.ts could read files: it uses "Deno"/,
    /short.ts could read files: it uses "fetch"/,
    /late.ts could read files: it uses "import\("/,
    /broken.ts cannot be parsed/,
    /twin.ts could read files/,
    /state.ts imports "lib\/task\/search\/item_table.ts"/,
    /more.ts imports route, through/,
    /more.ts imports "node:fs"/,
    /more.ts names the bundled scene "home_3"/,
  ];
  for (const offence of expected) assert.match(stdout, offence);
  assert.equal(stdout.trim().split("\n").length, expected.length);
  assert.equal((await task("gate", "--base", "nowhere")).code, 2);
});
