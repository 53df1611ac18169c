import assert from "node:assert/strict";
import { setUpHelp } from "../../lib/cli/help.ts";
import { fullProgram } from "../../lib/cli/program.ts";
import { cli, finish, room, run, spawn } from "../support/run.ts";

const withDescendants = (command) => [command, ...command.commands.flatMap(withDescendants)];

Deno.test("every command's short help fits on a screen, and its long help has every flag", async () => {
  const commands = withDescendants(await fullProgram());
  assert.ok(commands.length > 20);
  for (const command of commands) {
    let printed = "";
    command.configureOutput({ writeOut: (text) => printed += text, getOutHelpWidth: () => 80 });
    const long = command.helpInformation();
    for (const { flags } of command.options) assert.ok(long.includes(flags), flags);
    if (!command.parent) command.removeAllListeners("afterHelp");
    setUpHelp(command, false);
    command.outputHelp();
    const lines = printed.trimEnd().split("\n");
    assert.ok(lines.length <= 30 && lines.every(({ length }) => length <= 80), printed);
    assert.match(lines.at(-1), /--help-all$/);
  }
});

Deno.test("--help leaves out what few need, which is still shown on request and suggested", async () => {
  const help = async (...args) => (await finish(spawn(args))).stdout;
  assert.doesNotMatch(await help("--help"), /gym|matrix/);
  assert.doesNotMatch(await help("eval", "--help"), /--ros-odom/);
  assert.match(await help("help", "eval"), /--ros-odom/);
  const { code, stderr } = await cli(["eval", "--ros-odm", "/odom"]);
  assert.deepEqual([code, /Did you mean --ros-odom\?/.test(stderr)], [2, true]);
});

Deno.test("report prints only its path, unless it is called grade", async () => {
  const { dir } = await run({ agents: ["planner"], scenes: [room()] });
  assert.match((await cli(["report", dir])).stdout, /^Report: .*report\.html\n$/);
  assert.match((await cli(["grade", dir])).stdout, /planner .*100%/);
});
