import { z } from "zod";
import type { Context, Place } from "../../agent/mod.ts";
import { round } from "../../geometry/mod.ts";
import { explain, quote } from "../../input/mod.ts";
import { forwardRangeMps, leftRangeMps } from "../../scene/mod.ts";
import { goTo, move, type Report, searchPlace } from "./driving.ts";
import type { Activity, ToolSet, View } from "./view.ts";

/** A call that is ready to run, or why it cannot. */
export type Prepared = { readonly run: (view: View) => Activity<Report> } | { readonly error: string };

export interface Tool {
  readonly name: string;
  readonly description: string;
  /** As JSON Schema. */
  readonly parameters: Record<string, unknown>;
  prepare(given: unknown): Prepared;
}

/** As in Dimensional's study. */
const MAX_MOVE_S = 2;

function defineTool<Arguments>(
  name: string,
  description: string,
  schema: z.ZodType<Arguments>,
  run: (view: View, given: Arguments) => Activity<Report>,
): Tool {
  // Some services refuse a schema that names its draft.
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, { io: "input" });
  const prepare = (given: unknown): Prepared => {
    const parsed = schema.safeParse(given);
    if (!parsed.success) return { error: `bad arguments for ${name}: ${explain(parsed.error, given)}` };
    return { run: (view) => run(view, parsed.data) };
  };
  return { name, description, parameters, prepare };
}

function goToTool(context: Context<object>): Tool {
  return defineTool(
    "go_to",
    "Drive to a point, round walls and obstacles. If furniture covers the point, stop as near to it as possible.",
    z.object({ x: z.number().describe("In metres"), y: z.number().describe("In metres") }),
    (view, { x, y }) => goTo(context, view, [x, y]),
  );
}

function searchTool(context: Context<object>, places: readonly Place[]): Tool {
  const ids = places.map(({ id }) => id);
  const place = z.string().refine((id) => ids.includes(id), "must be the id of a listed place");
  return defineTool(
    "search",
    "Drive to a place and see what it holds. Places that the robot passes are searched too.",
    z.object({ place: place.describe("The id of a listed place") }),
    (view, given) => searchPlace(context, view, given.place),
  );
}

function moveTool(context: Context<object>): Tool {
  const { robot } = context;
  const speed = (meaning: string, [least, most]: readonly number[]): z.ZodNumber =>
    z.number().describe(`${meaning}, from ${round(least, 2)} to ${round(most, 2)}`);
  return defineTool(
    "move",
    "Hold a velocity in the robot's own frame for some seconds, then stop. Nothing steers it round obstacles.",
    z.object({
      forwardMps: speed("Forward speed in m/s", forwardRangeMps(robot)),
      leftMps: speed("Sideways speed to the left in m/s", leftRangeMps(robot)).optional(),
      turnRadps: speed("Turn rate to the left in rad/s", [-robot.maxTurnRadps, robot.maxTurnRadps]),
      seconds: z.number().min(0).max(MAX_MOVE_S).describe(`How long, up to ${MAX_MOVE_S}`),
    }),
    (view, { seconds, leftMps = 0, ...speeds }) => move(context, view, { ...speeds, leftMps }, seconds),
  );
}

const FINISH = defineTool(
  "finish",
  "Declare that the robot has arrived. This ends the task, whether or not it has.",
  z.object({}),
  function* (view) {
    if (view.goal?.legsAfter) return { text: "The robot did not finish, as it has goals left to reach.", view };
    return { text: "Finished.", view: yield { kind: "finish" } };
  },
);

/** `places` is undefined where the model is told of the goal, or of neither. */
export function toolsFor(context: Context<object>, set: ToolSet, places: readonly Place[] | undefined): Tool[] {
  if (set === "velocity") return [moveTool(context), FINISH];
  return [goToTool(context), ...places ? [searchTool(context, places)] : [], FINISH];
}

/** `given` is undefined where the arguments were no JSON object. */
export function prepareCall(tools: readonly Tool[], name: string, given: object | undefined): Prepared {
  const tool = tools.find((one) => one.name === name);
  const names = tools.map((one) => one.name);
  if (!tool) return { error: `there is no tool ${quote(name)}: the tools are ${names.join(", ")}` };
  return given ? tool.prepare(given) : { error: `the arguments of ${name} were not a valid JSON object` };
}
