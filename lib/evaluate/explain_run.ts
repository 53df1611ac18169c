import { type AgentHost, hasOwnProcess } from "../agent_host/mod.ts";
import { type ExplainedArm, type Explanation, EXPLANATION_FILE, resultsHash } from "../explain/findings/mod.ts";
import { explainArm, type TrialRunner } from "../explain/mod.ts";
import { gradesOf, type Result, roundForOutput, sum } from "../grade/mod.ts";
import { quote, refuse } from "../input/mod.ts";
import { type Twin, usesServer } from "../model/mod.ts";
import { type Arm, canDifferFromTwin, isChatting, type RunFolder } from "../recording/mod.ts";
import { count, printedNames, writeReports } from "../report/mod.ts";
import { loadRunTasks } from "../runner/mod.ts";
import { evaluateWith, packWith } from "./execute/execute.ts";
import { RunStop } from "./execute/stop.ts";
import { MAX_DEFAULT_THREADS } from "./execute/threads.ts";
import { WorkerPool } from "./execute/worker_pool.ts";
import type { EvaluateOptions } from "./options/options.ts";
import { openHost, openWithAgents, parseOptions } from "./options/settings.ts";
import { changedAgents } from "./resume.ts";

/**
 * An arm needs this many decisions, in {@link LEAST_EPISODES} episodes. With fewer, no pattern could stand out from
 * chance.
 * @reference explain
 */
const LEAST_DECISIONS = 30;
const LEAST_EPISODES = 2;

async function twinOf(run: RunFolder, arm: Arm, host: AgentHost): Promise<Twin | undefined> {
  return (await host.configure(run.agentOf(arm))).definition.twin;
}

/** Why an arm cannot be explained, if it cannot. */
async function obstacleTo(
  run: RunFolder,
  arm: Arm,
  scored: readonly Result[],
  host: AgentHost,
): Promise<string | undefined> {
  if (isChatting(arm)) {
    return "its agent chats, so no twin can say which replies are right: the report shows its conversations";
  }
  if (hasOwnProcess(arm)) return "its agent runs in another process, where it can have no twin";
  const [change] = await changedAgents(run, run.locatedArms.filter(({ name }) => name === arm.name), host);
  const decisions = sum(scored.map(({ decisions }) => decisions));
  if (change) {
    return `${change}, so its twin may not be the one that the model was set against: restore it, or run it again`;
  }
  if (!(await twinOf(run, arm, host))) {
    return "its agent has no twin to say which answers are right: give it one";
  }
  if (!run.manifest.options.trace) return "its requests were not saved: run it again without --no-trace";
  if (decisions >= LEAST_DECISIONS && scored.length >= LEAST_EPISODES) return undefined;
  return `it has too few decisions: ${decisions} in ${count(scored.length, "scored episode")}, where at least ` +
    `${LEAST_DECISIONS} in ${LEAST_EPISODES} are needed. Run more cases`;
}

/** Finds where each model of a run goes wrong and what that costs, and adds it to the report. No model is called. */
export async function explainRun(
  dir: string,
  options: Pick<EvaluateOptions, "agents" | "tasks" | "workers" | "onProgress">,
): Promise<Explanation> {
  const action = `explain ${quote(dir)}`;
  const settings = parseOptions(options);
  await using host = openHost(settings);
  using run = openWithAgents(dir, settings).claim();
  const models = run.manifest.arms.filter((arm) => usesServer(arm));
  const subjects = models.length > 0 ? models : run.manifest.arms.filter(canDifferFromTwin);
  if (subjects.length === 0) refuse(action, "it has no model whose answers could be set beside a twin's");

  await loadRunTasks(run);
  using stop = new RunStop();
  using pool = new WorkerPool(
    { run, host, settings, stop },
    settings.workers ?? Math.min(MAX_DEFAULT_THREADS, navigator.hardwareConcurrency),
  );
  const drive: TrialRunner = async (episodes, twins) => {
    let done = 0;
    const trials = episodes.map((key) => ({ key, twins }));
    const outputs = await pool.map("trial", trials, () => {
      done += twins.length;
      // The flawless twin's round comes first, and is the smaller part of the work.
      if (twins[0]?.errorRate !== 0) settings.onProgress?.({ done, planned: trials.length * twins.length });
    });
    return twins.map((_, i) => outputs.map((scores) => scores[i]));
  };
  const grades = gradesOf(run.manifest, await evaluateWith(pool, run, [], () => false));
  const arms: ExplainedArm[] = [];
  const skipped: Explanation["skipped"] = [];
  for (const arm of subjects) {
    const scored = grades.results.filter((result) => result.arm === arm.name && result.success !== null);
    const reason = await obstacleTo(run, arm, scored, host);
    if (reason) skipped.push({ name: arm.name, reason });
    else arms.push(await explainArm(run, arm, (await twinOf(run, arm, host))!, scored, drive));
  }
  if (arms.length === 0) {
    const names = printedNames(run.manifest.arms);
    refuse(action, skipped.map(({ name, reason }) => `for ${names.get(name)}, ${reason}`).join("; "));
  }

  const explanation = roundForOutput<Explanation>({
    format: "naveval-explanation/1",
    resultsHash: resultsHash(run, grades.results),
    arms,
    skipped,
  });
  run.write(EXPLANATION_FILE, `${JSON.stringify(explanation, null, 2)}\n`);
  await writeReports(run, grades, (orders) => packWith(pool, orders));
  return explanation;
}
