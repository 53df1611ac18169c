import { type PoseTuple, toBody, toPose, wrapRad } from "../geometry/mod.ts";
import { withContacts } from "../grade/mod.ts";
import { positionOf, type Recording, type Step } from "../recording/mod.ts";
import { type Task, toTaskStep } from "../task/mod.ts";

/** Whether a fresh referee vetoes each step. */
export function vetoesOf(task: Task, steps: readonly Step[]): boolean[] {
  const referee = task.plan.referee?.();
  return task.legsAlong(steps).map((leg, i) => referee ? !referee(toTaskStep(steps[i], leg)) : false);
}

/** A list of bare poses has no commands, and would pass for a robot at rest. */
function withCommands(steps: readonly Step[]): readonly Step[] {
  if (steps.some(({ command }) => command.some(Boolean))) return steps;
  return steps.map((step, i) => {
    const before = steps[Math.max(0, i - 1)];
    const spanS = step.timeS - before.timeS || Infinity;
    const [aheadM, leftM] = toBody(toPose(before.pose), positionOf(step));
    const command: PoseTuple = [aheadM / spanS, leftM / spanS, wrapRad(step.pose[2] - before.pose[2]) / spanS];
    return { ...step, command };
  });
}

/** A drive that was recorded elsewhere, with the task's verdicts and measures in place of any that it came with. */
export function judged(task: Task, recording: Recording): Recording {
  const shown = withContacts(task.scene, withCommands(recording.steps));
  const vetoes = vetoesOf(task, shown);
  const steps = recording.steps.map((step, i): Step => ({ ...step, isVetoed: vetoes[i] || undefined }));
  // As in the simulator, the measures see nothing after an entry that ends the episode.
  const entry = task.legsAlong(steps).findIndex((leg, i) => task.endingAt(steps[i], leg) === "entered");
  const measured = entry < 0 ? shown : shown.slice(0, entry + 1);
  const measures = recording.end.reason === "error" ? undefined : task.measure(measured);
  return { ...recording, steps, end: { ...recording.end, measures } };
}
