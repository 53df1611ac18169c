import { pathToFileURL } from "node:url";
import { z } from "zod";
import { readSources, withTimeLimit } from "../agent_host/mod.ts";
import { badInput, explain, fields, importDefault, messageOf, quote, validate } from "../input/mod.ts";
import { casePlanSchema } from "../recording/mod.ts";
import { CHANNEL_NAMES, type TaskCase, type TaskDefinition } from "../task/mod.ts";

/** A user's task, with its code guarded. */
export interface LoadedTask {
  readonly definition: TaskDefinition;
  readonly sourceHash: string;
}

/**
 * The time allowed for each call of a task's code, its schema included. A call that overruns, throws, is async or gives
 * a wrong result stops the command, and that episode has no score.
 *
 * @reference Tasks
 */
const TASK_TIMEOUT_S = 10;
/**
 * The most measures that a task may have. Their values must lie within ±10¹⁰⁰.
 *
 * @reference Tasks
 */
const MAX_MEASURES = 100;
/** The largest size of a measure's value. An interval sums squares, which must not overflow. */
const MAX_MEASURED = 1e100;

const aFunction = z.custom((value) => typeof value === "function", "must be a function");
const definitionSchema = fields({
  goal: z.custom((value) => value instanceof Object && "safeParse" in value, "must be a zod schema").optional(),
  privileged: z.array(z.enum(CHANNEL_NAMES)).optional(),
  prepare: aFunction,
  check: aFunction.optional(),
  measures: z.record(z.string(), aFunction)
    .refine(
      (all) => Object.keys(all).every((name) => /^[a-z]\w{0,59}$/i.test(name)),
      "must have names such as farthestX",
    )
    .refine((all) => Object.keys(all).length <= MAX_MEASURES, `must have at most ${MAX_MEASURES} entries`).optional(),
});
const preparedSchema = casePlanSchema.extend({ referee: aFunction.optional() });
const verdictSchema = z.boolean("must be true or false");
const valueSchema = z.union(
  [z.number().min(-MAX_MEASURED).max(MAX_MEASURED), z.boolean()],
  "must be a finite number, a boolean or null",
).nullable();

/** Runs a task's code under the time limit. `lead` begins the message if it fails. */
function attempt<T>(lead: string, work: () => T): T {
  try {
    return withTimeLimit(work, TASK_TIMEOUT_S)();
  } catch (error) {
    const isLate = (error as { code?: string } | null)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw badInput(
      new RangeError(`${lead} ${isLate ? `took over ${TASK_TIMEOUT_S} s` : `threw: ${messageOf(error)}`}`),
    );
  }
}

/** A task whose every call has a time limit and a checked result, and fails with one message that names the case. */
function guarded(name: string, task: TaskDefinition): TaskDefinition {
  const call = <T>(what: string, { scene, testCase }: TaskCase<unknown>, result: z.ZodType, work: () => T): T => {
    const lead = `Cannot use the task ${quote(name)} as, in ${quote(`${scene.id}/${testCase.id}`)}, ${what}`;
    // Reading the result may run the task's code too.
    const { value, data, error } = attempt(lead, () => {
      const value = work();
      return { value, ...result.safeParse(value) };
    });
    if (value instanceof Promise) {
      value.catch(() => {});
      throw badInput(new RangeError(`${lead} must not be async`));
    }
    if (error) throw badInput(new RangeError(`${lead} gave a wrong result: ${explain(error, value)}`));
    return data as T;
  };
  const schema = task.goal as z.ZodType | undefined;
  const goal = schema && {
    parse: schema.parse,
    safeParse: (given: unknown) => attempt(`the "goal" schema of ${quote(name)}`, () => schema.safeParse(given)),
  };
  const measures = Object.entries(task.measures ?? {}).map(([column, measure]) => [
    column,
    (episode: Parameters<typeof measure>[0]) =>
      call(`the measure ${quote(column)}`, episode, valueSchema, () => measure(episode)),
  ]);
  return {
    ...task,
    goal,
    prepare(given) {
      const { referee, ...plan } = call('"prepare"', given, preparedSchema, () => task.prepare(given));
      if (!referee) return plan;
      return {
        ...plan,
        referee() {
          const judge = call('"referee"', given, aFunction, referee);
          return (step) => call("the referee", given, verdictSchema, () => judge(step));
        },
      };
    },
    check: task.check && ((given) => call('"check"', given, z.string().optional(), () => task.check!(given))),
    measures: Object.fromEntries(measures),
  };
}

async function loadsInTime(file: string): Promise<boolean> {
  const probe = new Worker(new URL("./task_probe.ts", import.meta.url), { type: "module" });
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const timer = setTimeout(() => resolve(false), 2 * TASK_TIMEOUT_S * 1000);
  probe.onmessage = () => resolve(true);
  probe.onerror = (event) => {
    event.preventDefault();
    resolve(true);
  };
  probe.postMessage(pathToFileURL(file).href);
  return await promise.finally(() => {
    clearTimeout(timer);
    probe.terminate();
  });
}

const loaded = new Map<string, Promise<LoadedTask>>();

/** Loads the task in a file, once for each version of it. */
export async function loadTask(name: string, file: string): Promise<LoadedTask> {
  const { hash: sourceHash } = await readSources(file);
  return await loaded.getOrInsertComputed(`${file} ${sourceHash}`, async () => {
    if (!await loadsInTime(file)) {
      const problem = `it did not finish loading in ${2 * TASK_TIMEOUT_S} s`;
      throw badInput(new RangeError(`Cannot load the task ${quote(file)}: ${problem}`));
    }
    const module = await importDefault({ what: "task" }, { path: file }, sourceHash);
    validate(definitionSchema, module.default, `load the task ${quote(file)}`);
    return { definition: guarded(name, module.default as TaskDefinition), sourceHash };
  });
}
