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

/** For loading, and for each call of the task's code. */
const TASK_TIMEOUT_S = 10;
const MAX_MEASURES = 100;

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
const valueSchema = z.union([z.number(), z.boolean()], "must be a finite number, a boolean or null").nullable();

/** A task whose every call has a time limit and a checked result, and fails with one message that names the case. */
function guarded(name: string, task: TaskDefinition): TaskDefinition {
  const call = <T>(what: string, { scene, testCase }: TaskCase<unknown>, result: z.ZodType, work: () => T): T => {
    const refuse = (problem: string): never => {
      const where = quote(`${scene.id}/${testCase.id}`);
      throw badInput(new RangeError(`Cannot use the task ${quote(name)} as, in ${where}, ${what} ${problem}`));
    };
    let value: T;
    try {
      value = withTimeLimit(work, TASK_TIMEOUT_S)();
    } catch (error) {
      const isLate = (error as { code?: string } | null)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
      return refuse(isLate ? `took over ${TASK_TIMEOUT_S} s` : `threw: ${messageOf(error)}`);
    }
    if (value instanceof Promise) {
      value.catch(() => {});
      refuse("must not be async");
    }
    const { data, error } = result.safeParse(value);
    return error ? refuse(`gave a wrong result: ${explain(error, value)}`) : data as T;
  };
  const measures = Object.entries(task.measures ?? {}).map(([column, measure]) => [
    column,
    (episode: Parameters<typeof measure>[0]) =>
      call(`the measure ${quote(column)}`, episode, valueSchema, () => measure(episode)),
  ]);
  return {
    ...task,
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
