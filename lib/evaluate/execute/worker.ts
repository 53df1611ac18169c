import {
  AgentHost,
  AgentLost,
  Heartbeat,
  limitMemory,
  onParentMessage,
  reportChildren,
  sendToParent,
} from "../../agent_host/mod.ts";
import { divertLogs, guardProcess, isBadInput, messageOf } from "../../input/mod.ts";
import { type EpisodeKey, RunFolder } from "../../recording/mod.ts";
import { NeedsServer, type RunContext } from "./episode_driver.ts";
import { takeJob } from "./job_board.ts";
import { JOBS } from "./jobs.ts";
import type { Assignment, JobReply, WorkerMessage, WorkerOrder } from "./pool_thread.ts";
import { RunStop } from "./stop.ts";

const TICK_MS = 50;

const send: (message: WorkerMessage) => void = sendToParent;

async function doJob(
  { kind, inputs, stopped }: Assignment,
  { run, host }: Pick<RunContext, "run" | "host">,
  job: number,
): Promise<JobReply> {
  using stop = new RunStop();
  const heedStop = (): void => {
    if (Atomics.load(stopped, 0)) stop.request("interrupted");
  };
  const watch = setInterval(heedStop, TICK_MS);
  heedStop();
  const onEpisode = (episode: EpisodeKey, hasFailedToStart: boolean): void => send({ episode, hasFailedToStart });
  const settings = { ...run.manifest.options, onEpisode };
  try {
    return { job, output: await JOBS[kind]({ run, host, settings, stop }, inputs[job] as never) };
  } catch (error) {
    // Only the main thread has the caps and the shared pause, so an agent that turns out to ask a model goes there.
    // So does one that will not load again.
    if (error instanceof NeedsServer || error instanceof AgentLost) return { job };
    return { job, error: error instanceof Error ? error : new Error(messageOf(error)), isBadInput: isBadInput(error) };
  } finally {
    clearInterval(watch);
  }
}

function openHost({ hostSettings, heartbeat: memory, memoryLimitMb }: WorkerOrder): AgentHost {
  if (!memory) return new AgentHost(hostSettings);
  const heartbeat = new Heartbeat(memory);
  heartbeat.tick();
  setInterval(() => heartbeat.tick(), TICK_MS);
  reportChildren(send);
  limitMemory(memoryLimitMb);
  return new AgentHost(hostSettings, { heartbeat });
}

/** It lasts as long as the thread, so that each agent is loaded once. */
let host: AgentHost | undefined;

guardProcess();
onParentMessage(async (order: WorkerOrder) => {
  const run = RunFolder.attach(order.path, order.manifest, order.agentLocations);
  if (order.divertsLogs) divertLogs();
  host ??= openHost(order);
  for (let job = takeJob(order.owners, order.id); job >= 0; job = takeJob(order.owners, order.id, job + 1)) {
    send(await doJob(order, { run, host }, job));
  }
});
