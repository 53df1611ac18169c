import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "yaml";
import { blocksOf, GUIDES } from "../docs/examples.ts";
import { commitAll, exec } from "../support/checkout.ts";
import { readText, tempDir, write } from "../support/files.ts";
import { cli } from "../support/run.ts";
import { workflowSteps } from "../support/workflow.ts";
import { NAVIGATOR, SEARCHER } from "../support/manual.ts";

const WORKFLOW = ".github/workflows/naveval.yml";

Deno.test("init --python writes a project whose workflow keeps its agent without a key, and drives it", async () => {
  const [project, cwd] = [tempDir(), tempDir()];
  write(join(project, ".gitignore"), "*.gz");
  await cli(["init", "--python"], { cwd: project });
  assert.equal(readText(project, ".gitignore"), "*.gz\nruns/\n.env\n");
  const git = await commitAll(project);
  assert.equal((await git("ls-files", ".naveval")).stdout, ".naveval/.gitignore\n.naveval/naveval.tar.gz\n");
  await git("clone", "-q", ".", cwd);
  const { jobs, on: { workflow_dispatch: { inputs } } } = parse(readText(cwd, WORKFLOW));
  for (const { steps } of [jobs.plan, jobs.shard, jobs.merge]) assert.equal(steps[1].name, "Unpack naveval");
  const run = workflowSteps(join(cwd, WORKFLOW), cwd);
  const step = (job, name, env) => run(job, name, { AGENT: inputs.agent.default, SUITE: inputs.suite.default, ...env });
  await step("plan", "Unpack naveval");
  assert.equal((await exec(cwd, "diff", ["-r", ".naveval", join(project, ".naveval")])).stdout, "");
  await step("plan", "Plan", { MODEL: "jev-latest", SHARDS: "42", MAX_COST: "3" });
  assert.match(readText(cwd, "output"), /^agent=\.\/my_agent\.py\nmodel=\n/m);
  const { code, stdout } = await step("shard", "Drive", { MODEL: "", SHARD: "1/42", CAP: "1" });
  assert.equal(code, 0);
  assert.match(stdout, /my_agent +agent [^]*1\/1/);
  Deno.renameSync(join(cwd, "runs/shards/1"), join(cwd, "runs/merged"));
  await step("merge", "Site", { GITHUB_RUN_ATTEMPT: "2" });
  assert.match(readText(cwd, "runs/site/index.html"), /eval --agent \.\/my_agent\.py --suite \.\/my_suite\.ts/);
  assert.match(readText(cwd, "output"), /^artifact=site-2$/m);
});

Deno.test("init's TypeScript agent, and the manual's examples, type-check in the user's folder", async () => {
  const cwd = tempDir();
  await cli(["init"], { cwd });
  const examples = [write(join(cwd, "navigator.ts"), NAVIGATOR), write(join(cwd, "searcher.ts"), SEARCHER)];
  const blocks = GUIDES.flatMap((page) => blocksOf(readText(page))).filter(({ language }) => language === "ts");
  examples.push(...blocks.map(({ file, code }) => write(join(cwd, file), code)));
  const { code, stderr } = await exec(cwd, Deno.execPath(), ["check", "my_agent.ts", "my_suite.ts", ...examples]);
  assert.equal(code, 0, stderr);
});
