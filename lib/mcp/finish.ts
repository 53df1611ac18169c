import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { AgentHost } from "../agent_host/mod.ts";
import { EpisodeDriver } from "../evaluate/execute/episode_driver.ts";
import { RunStop } from "../evaluate/execute/stop.ts";
import { evaluate, type Evaluation } from "../evaluate/mod.ts";
import { openWithAgents, type Settings } from "../evaluate/options/settings.ts";
import { seal } from "../evaluate/trust.ts";
import type { Backend } from "../model/backends/mod.ts";
import { type Attempts, RunFolder } from "../recording/mod.ts";
import { yieldToEventLoop } from "../runner/mod.ts";
import { clientBackend } from "./backend.ts";
import { type Journal, JOURNAL_FILES } from "./journal.ts";
import type { Plan } from "./plan.ts";

function openFolder({ run: { manifest, sceneTexts } }: Plan, { folder }: Journal, settings: Settings): RunFolder {
  if (existsSync(join(folder, "run.json"))) return openWithAgents(folder, settings).claim();
  const arms = manifest.arms.map((arm) => arm.isRequested ? { ...arm, isMcpClient: true } : arm);
  const run = RunFolder.create(folder, { ...manifest, arms }, sceneTexts, undefined, JOURNAL_FILES);
  seal(run);
  return run;
}

async function recordEpisodes(plan: Plan, journal: Journal, settings: Settings, host: AgentHost): Promise<void> {
  using run = openFolder(plan, journal, settings);
  using stop = new RunStop();
  for (const [i, key] of plan.episodes.entries()) {
    await yieldToEventLoop();
    settings.signal?.throwIfAborted();
    if (run.episode(key).readRecording()) continue;
    rmSync(run.episode(key).path, { recursive: true, force: true });
    const calls = journal.episodes[i].calls.values();
    const backendOf = (attempts: Attempts): Backend =>
      clientBackend(run.arm(key.arm), attempts, () => Promise.resolve(calls.next().value));
    await using driver = new EpisodeDriver({ run, host, settings: { backendOf }, stop });
    await driver.driveOne(key);
  }
}

/**
 * Makes an ordinary run of a journal in which every episode has begun. It drives the client's episodes again from its
 * calls, and a resume then adds the baselines and the report. If it is cut short, it can be called again.
 */
export async function finishRun(
  plan: Plan,
  journal: Journal,
  settings: Settings,
  host: AgentHost,
): Promise<Evaluation> {
  await recordEpisodes(plan, journal, settings, host);
  const { tasks, workers, signal } = settings;
  return await evaluate({ out: journal.folder, resume: true, tasks, workers, signal });
}
