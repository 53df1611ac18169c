import { Senses } from "../../lib/sensors/mod.ts";
import { toPose } from "../../lib/geometry/mod.ts";
import { StateBuilder, Surroundings } from "../../lib/protocols/relative/state/mod.ts";
import { RunFolder } from "../../lib/recording/mod.ts";
import { run } from "../support/run.ts";

/** Builds the state again at every moment that the twin met in the apartment. */
export async function state() {
  const folder = RunFolder.open((await run({ agents: ["typesafe_drive"], models: ["scripted"], trace: false })).dir);
  let totalMs = 0;
  let states = 0;
  for (const key of folder.manifest.episodes) {
    const scene = folder.scene(key.scene);
    const { steps, decisions } = folder.episode(key).readRecording();
    const senses = new Senses({ task: folder.taskOf(key), seed: key.seed }, ["pose", "goal", "scan", "map"]);
    senses.visit(steps[0].pose[0], steps[0].pose[1], 0);
    const builder = new StateBuilder("way");
    const moments = decisions.map(({ step }) => ({ timeS: steps[step].timeS, pose: toPose(steps[step].pose) })).map((
      { timeS, pose },
    ) => senses.observe({ timeS, pose, believedPose: pose, movers: [] }));
    const startMs = performance.now();
    for (const moment of moments) builder.build(new Surroundings(moment, moment.pose, scene.robot.radiusM));
    totalMs += performance.now() - startMs;
    states += moments.length;
  }
  console.log(`Building a typesafe_drive state: ${(totalMs / states).toFixed(3)} ms, the mean of ${states}`);
}
