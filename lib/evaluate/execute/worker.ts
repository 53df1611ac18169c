import { divertLogs, guardProcess, isBadInput, messageOf } from "../../input/mod.ts";
import { RunFolder } from "../../recording/mod.ts";
import { JOBS } from "./jobs.ts";
import { NeedsServer } from "./runner.ts";
import { RunStop } from "./stop.ts";
import { type Assignment, type JobReply, NEXT, STOPPED } from "./worker_pool.ts";

const STOP_CHECK_MS = 50;

async function doJob(
  { kind, inputs, shared, agentTimeoutS }: Assignment,
  run: RunFolder,
  job: number,
): Promise<JobReply> {
  using stop = new RunStop();
  const heedStop = (): void => void (Atomics.load(shared, STOPPED) && stop.request("the run has stopped"));
  const watch = setInterval(heedStop, STOP_CHECK_MS);
  heedStop();
  const settings = { ...run.manifest.options, agentTimeoutS };
  try {
    return { job, output: await JOBS[kind]({ run, settings, stop }, inputs[job] as never) };
  } catch (error) {
    // Only the main thread has the caps and the shared pause, so an agent that turns out to ask a model goes there.
    if (error instanceof NeedsServer) return { job };
    return { job, error: error instanceof Error ? error : new Error(messageOf(error)), isBadInput: isBadInput(error) };
  } finally {
    clearInterval(watch);
  }
}

guardProcess();
addEventListener("message", async (event) => {
  const assignment: Assignment = (event as MessageEvent).data;
  const run = RunFolder.attach(assignment.path, assignment.manifest, assignment.namedAgents);
  if (assignment.divertsLogs) divertLogs();
  for (let job; (job = Atomics.add(assignment.shared, NEXT, 1)) < assignment.inputs.length;) {
    (globalThis as unknown as Worker).postMessage(await doJob(assignment, run, job));
  }
});
