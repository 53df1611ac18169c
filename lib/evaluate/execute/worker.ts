import { AgentHost } from "../../agent_host/mod.ts";
import { divertLogs, guardProcess, isBadInput, messageOf } from "../../input/mod.ts";
import { RunFolder } from "../../recording/mod.ts";
import { NeedsServer, type RunContext } from "./episode_driver.ts";
import { JOBS } from "./jobs.ts";
import { RunStop } from "./stop.ts";
import { type Assignment, type JobReply, NEXT, STOPPED } from "./worker_pool.ts";

const STOP_CHECK_MS = 50;

async function doJob(
  { kind, inputs, shared }: Assignment,
  { run, host }: Pick<RunContext, "run" | "host">,
  job: number,
): Promise<JobReply> {
  using stop = new RunStop();
  const heedStop = (): void => {
    if (Atomics.load(shared, STOPPED)) stop.request("the run has stopped");
  };
  const watch = setInterval(heedStop, STOP_CHECK_MS);
  heedStop();
  const settings = run.manifest.options;
  try {
    return { job, output: await JOBS[kind]({ run, host, settings, stop }, inputs[job] as never) };
  } catch (error) {
    // Only the main thread has the caps and the shared pause, so an agent that turns out to ask a model goes there.
    if (error instanceof NeedsServer) return { job };
    return { job, error: error instanceof Error ? error : new Error(messageOf(error)), isBadInput: isBadInput(error) };
  } finally {
    clearInterval(watch);
  }
}

/** It lasts as long as the thread, so that each agent is loaded once. */
let host: AgentHost | undefined;

guardProcess();
addEventListener("message", async (event) => {
  const assignment: Assignment = (event as MessageEvent).data;
  const run = RunFolder.attach(assignment.path, assignment.manifest, assignment.namedAgents);
  if (assignment.divertsLogs) divertLogs();
  host ??= new AgentHost(assignment.hostSettings);
  const takeJob = (): number => Atomics.add(assignment.shared, NEXT, 1);
  for (let job = takeJob(); job < assignment.inputs.length; job = takeJob()) {
    (globalThis as unknown as Worker).postMessage(await doJob(assignment, { run, host }, job));
  }
});
