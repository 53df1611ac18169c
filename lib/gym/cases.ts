import { z } from "zod";
import { parseOptions, refuse } from "../evaluate/options/settings.ts";
import { selectCases } from "../evaluate/plan/cases.ts";
import { quote } from "../input/mod.ts";
import { sceneFromText, tagsOf, withRobot } from "../scene/mod.ts";
import { DEFAULT_TASK, type Task, taskOf, traitsOf } from "../task/mod.ts";

const names = z.array(z.string());

/** The options of `eval` that choose cases and a robot, and whether to take the cases tagged `held_out`. */
export const SELECTION_FIELDS = {
  tasks: names,
  suites: names,
  scenes: names,
  cases: names,
  tags: names,
  robots: names.max(1),
  limit: z.int().min(1).nullable(),
  held_out: z.boolean(),
};

export function nameOf({ scene, testCase }: Task): string {
  return `${scene.id}/${testCase.id}`;
}

function bodyText({ scene: { robot } }: Task): string {
  return `a ${robot.drive} drive and ${robot.lidar.beams} beams`;
}

/**
 * The cases that `eval` would drive with the same options, less those tagged `held_out` unless `held_out` or `tags`
 * asks for them. Their robots must share a drive and a number of beams. Every chosen scene is held in memory.
 *
 * @reference Gymnasium
 */
export async function selectTasks(
  { held_out: heldOut, limit, ...options }: z.output<z.ZodObject<typeof SELECTION_FIELDS>>,
  onWarning: (message: string) => void,
): Promise<Task[]> {
  const settings = parseOptions({ ...options, limit: limit ?? undefined, onWarning });
  const suite = [...settings.tasks, DEFAULT_TASK].map((name) => traitsOf(name.toLowerCase()).suite).find(Boolean)!;
  const { entries, texts, definitions } = await selectCases(settings, suite);
  const [robotName, robot] = Object.entries(settings.robots ?? {})[0] ?? [];
  const takesHeldOut = heldOut || settings.tags.some((tag) => /(^|,)\s*held_out\s*(,|$)/i.test(tag));
  const tasks = entries.flatMap(({ id, cases, leftOut, plans }, i) => {
    const given = sceneFromText(texts[i], id);
    const scene = robot ? withRobot(given, robot) : given;
    return scene.cases
      .filter(({ id }) => cases.includes(id) && !leftOut?.[robotName]?.includes(id))
      .filter((testCase) => takesHeldOut || !tagsOf(scene, testCase).includes("held_out"))
      .map((testCase) =>
        taskOf(scene, testCase, { definitions, stored: testCase.task ? plans?.[testCase.id] : undefined })
      );
  });
  if (tasks.length === 0) refuse("every case that was chosen is tagged held_out: pass held_out=True to take them");
  const odd = tasks.find((task) => bodyText(task) !== bodyText(tasks[0]));
  if (odd) {
    const [first, other] = [tasks[0], odd].map((task) => `${quote(task.scene.id)} has ${bodyText(task)}`);
    refuse(`its robots must have the same drive and beams: ${first}, and ${other}. Pass one robot for all`);
  }
  return tasks;
}
