import assert from "node:assert/strict";
import { join, relative } from "node:path";
import { BUNDLED_TASKS } from "../../lib/task/mod.ts";
import { readText, ROOT, walk } from "../support/files.ts";

/** The definitions, the scene format, and a task's own protocol and generator. */
const MAY_NAME = /^(task\/tasks\/|scene\/schema\.ts|(protocols|generators)\/(search|object_nav)\/)/;

/** Files in which such a word is something else, or is still a task's name, with the number of lines. */
const OTHERS = {
  // The suite of bundled scenes.
  "grade/scene_kind.ts": 2,
  // An input's type.
  "report/web/case_grid.ts": 1,
  // A tool.
  "protocols/tools/tools.ts": 1,
  // The choice of a generator.
  "cli/scene/cases.ts": 5,
};

Deno.test("no shared code names a bundled task", () => {
  const quoted = new RegExp(`(["'\`])(${BUNDLED_TASKS.join("|")})\\1`);
  const lib = join(ROOT, "lib");
  const files = [...walk(lib)].filter((file) => file.endsWith(".ts"));
  assert.ok(files.length > 100);
  const offences = files.flatMap((file) => {
    const path = relative(lib, file).replaceAll("\\", "/");
    const lines = readText(file).split("\n").filter((line) => !/^\s*(\/[/*]|\*)/.test(line) && quoted.test(line));
    return MAY_NAME.test(path) || lines.length <= (OTHERS[path] ?? 0) ? [] : lines.map((line) => `${path}: ${line}`);
  });
  assert.deepEqual(offences, []);
});
