import { configureAgent } from "../../lib/agent_host/mod.ts";
import { gradeLooseRecording } from "../../lib/grade/mod.ts";
import { driveEpisode } from "../../lib/runner/episode.ts";
import { parseScene } from "../../lib/scene/mod.ts";
import { taskOf } from "../../lib/task/mod.ts";

/** Takes the opening actions once, and then the others round and round. */
export const looping = (opening, loop) => ({
  needs: [],
  start() {
    const left = [...opening];
    let next = 0;
    return () => left.shift() ?? loop[next++ % loop.length];
  },
});

/**
 * Drives and grades a scene's first case with no folder, thread or report, and gives its result with its steps. The
 * agent is a definition, or a list of actions after which it finishes.
 */
export async function inMemory(given, agent) {
  const scene = parseScene(given);
  const task = taskOf(scene, scene.cases[0]);
  const definition = Array.isArray(agent) ? looping(agent, [{ kind: "finish" }]) : agent;
  const configured = configureAgent({ name: "inline", definition }, {}, 60);
  const recording = await driveEpisode({ task, agent: configured, seed: 0 });
  return { ...gradeLooseRecording(task, recording), steps: recording.steps, recording };
}
