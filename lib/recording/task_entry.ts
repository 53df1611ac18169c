import { z } from "zod";
import { fields, listOf } from "../input/mod.ts";
import { SCENE_LIMITS, targetSchema } from "../scene/mod.ts";
import { bundledTask, type CasePlan, type Channel, PRIVILEGED_BY_DEFAULT } from "../task/mod.ts";

export const taskEntrySchema = z.object({
  name: z.string(),
  /** Its file, relative to the run folder. */
  file: z.string(),
  /** The same file, relative to the folder in which the run was started. */
  projectFile: z.string(),
  /** Tells the folder that the file was in from any copy of that folder. */
  folderId: z.string(),
  /** A hash of its file and of the files that it imports. */
  sourceHash: z.string(),
  privileged: z.array(z.custom<Channel>((name) => typeof name === "string")).readonly(),
  /** The names of its measures. */
  measures: z.array(z.string()).readonly(),
});

/** What a run knows of a user's task. With each case's plan and each episode's verdicts, grading needs no more. */
export type TaskEntry = Readonly<z.infer<typeof taskEntrySchema>>;

export const casePlanSchema = fields({
  request: z.string().trim().min(1).max(SCENE_LIMITS.requestLength),
  legs: listOf(listOf(targetSchema, SCENE_LIMITS.targets, 1), SCENE_LIMITS.legs, 1),
  label: z.string().trim().min(1).max(300).optional(),
  allowedM: z.number().min(0).optional(),
  items: z.array(z.string()).optional(),
  poseFrom: z.literal("start").optional(),
}) satisfies z.ZodType<CasePlan>;

/** The channels that give a task's answer away. */
export function privilegedIn(task: string, entries: readonly TaskEntry[] = []): readonly Channel[] {
  return (entries.find(({ name }) => name === task) ?? bundledTask(task))?.privileged ?? PRIVILEGED_BY_DEFAULT;
}
