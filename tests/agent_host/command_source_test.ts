import assert from "node:assert/strict";
import { join } from "node:path";
import { sha256 } from "../../lib/input/mod.ts";
import { readJson, tempDir } from "../support/files.ts";
import { assertRefused, isComplete, resume, room, run } from "../support/run.ts";

const SCRIPT = `echo started >> "$1"; echo '{"type":"agent","needs":[]}'
while read -r line; do case $line in *observation*) echo '{"type":"action","action":{"kind":"give_up"}}';; esac; done
`;

Deno.test("a resume sees an edit to a command's script, and takes a run that has only the command's hash", async () => {
  const project = tempDir();
  const script = join(project, "my agent.sh");
  const command = `sh "${script}" "${join(project, "starts.log")}"`;
  const agents = [`exec:${command}`];
  Deno.writeTextFileSync(script, SCRIPT);
  const { dir } = await run({ agents, scenes: [room()] });
  assert.ok(isComplete(await resume(dir, { agents })));
  Deno.writeTextFileSync(script, `${SCRIPT}# edited`);
  await assertRefused(resume(dir, { agents }), /the source of the agent .* has changed/);

  const manifest = readJson(dir, "run.json");
  manifest.arms[0].sourceHash = sha256(command).slice(0, 16);
  Deno.writeTextFileSync(join(dir, "run.json"), JSON.stringify(manifest));
  assert.ok(isComplete(await resume(dir, { agents })));
});
