import assert from "node:assert/strict";
import { join, relative } from "node:path";
import { fullProgram } from "../../lib/cli/program.ts";
import { readJson, readText, ROOT, walk } from "../support/files.ts";
import { argsOf, blocksOf, linesOf } from "./examples.ts";

const program = await fullProgram();
const { tasks } = readJson(ROOT, "deno.json");
const subcommand = (command, word) => command.commands.find((one) => one.name() === word);

/** The words of a line that name no task, command or flag. */
function unknownWords(line) {
  const [name, ...rest] = argsOf(line);
  const isTask = line.includes(` task ${name}`);
  let command = subcommand(program, name);
  if (isTask ? !Object.hasOwn(tasks, name) : !command) return [name];
  // A task such as `test` is no command of naveval.
  if (!command) return [];
  if (command.commands.length > 0 && /^[a-z]/.test(rest[0] ?? "")) command = subcommand(command, rest[0]);
  if (!command) return [rest[0]];
  const flags = ["--help", ...command.options.map(({ long }) => long)];
  return rest.filter((word) => word.startsWith("--") && !flags.includes(word.split("=")[0]));
}

/** The commands in a page's shell blocks and in its text. */
function commandsOf(markdown) {
  const scripts = blocksOf(markdown).filter(({ language }) => language === "sh").flatMap(({ code }) => linesOf(code));
  const spans = markdown.replace(/^```[^]*?^```/gm, "").match(/`[^`]+`/g) ?? [];
  return [...scripts, ...spans.map((span) => span.slice(1, -1).replace(/\s+/g, " "))].filter(argsOf);
}

Deno.test("every command in the manual exists, with its flags", () => {
  const pages = [join(ROOT, "README.md"), ...walk(join(ROOT, "docs"))].filter((file) => file.endsWith(".md"));
  const commands = pages.flatMap((page) => commandsOf(readText(page)).map((line) => [relative(ROOT, page), line]));
  assert.ok(commands.length > 50);
  const faults = commands.flatMap(([page, line]) => unknownWords(line).map((word) => `${page}: ${word} in ${line}`));
  assert.deepEqual(faults, []);
});

Deno.test("a task, command or flag that does not exist is found, wherever a page has it", () => {
  const page = "Run `naveval\nevil` or `deno task gym`.\n\n```sh\n" +
    "A=1 npx -y deno@2 task eval --set 'a=b --c' \\\n  --sweet homes | sort --unique # --no\n" +
    "naveval scene paint\nnaveval scene draw a --seeds 2\n```\n";
  assert.deepEqual(commandsOf(page).flatMap(unknownWords), ["--sweet", "paint", "--seeds", "evil", "gym"]);
});
