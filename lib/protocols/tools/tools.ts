import { z } from "zod";
import type { Context, Place } from "../../agent/mod.ts";
import { RAD_PER_DEG, round } from "../../geometry/mod.ts";
import { explain, quote } from "../../input/mod.ts";
import { forwardRangeMps, leftRangeMps } from "../../scene/mod.ts";
import { goTo, move, searchPlace } from "./driving.ts";
import { MaplessDriver } from "./mapless.ts";
import { situation } from "./situation.ts";
import type { Activity, Report, ToolSet, View } from "./view.ts";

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

function lookTool(driver: MaplessDriver, fieldRad: number): Tool {
  const turnDeg = z.number().min(-360).max(360).optional();
  return defineTool(
    "look",
    `Take a picture with the camera, which faces ahead and is ${round(fieldRad / RAD_PER_DEG, 0)} degrees wide. ` +
      "To look round, call it several times in one reply, with a turn each time.",
    z.object({ turnDeg: turnDeg.describe("Degrees to turn on the spot first: positive is left, negative is right") }),
    (view, { turnDeg = 0 }) => driver.look(view, turnDeg * RAD_PER_DEG),
  );
}

function maplessGoToTool(driver: MaplessDriver): Tool {
  const place = z.object({
    x: z.number().describe("In metres. With `picture`, from 0 at its left edge to 1 at its right"),
    y: z.number().describe("In metres. With `picture`, from 0 at its top edge to 1 at its bottom"),
    picture: z.int().min(1).optional().describe("The number of a picture to point at. Leave it out to give metres"),
  }).superRefine((given, issues) => {
    for (const axis of ["x", "y"] as const) {
      if (given.picture === undefined || (given[axis] >= 0 && given[axis] <= 1)) continue;
      issues.addIssue({ code: "custom", path: [axis], message: "must be from 0 to 1 where a picture is given" });
    }
  });
  return defineTool(
    "go_to",
    "Drive to a position, or up to whatever a picture shows at a point of it. The robot steers round what it has " +
      "seen, takes the unseen to be free, and stops as near as it can. It takes no pictures on the way.",
    place,
    (view, { x, y, picture }) => picture ? driver.goToSpot(view, picture, x, y) : driver.goTo(view, [x, y]),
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

/** An episode's tools, given its first view. */
export function toolsFor(context: Context<object>, set: ToolSet, { pose, places, camera }: View): Tool[] {
  if (camera) {
    const driver = new MaplessDriver(context, pose);
    // A dry run calls the first tool, and so counts its pictures.
    return [
      lookTool(driver, camera.fieldRad),
      set === "velocity" ? moveTool(context) : maplessGoToTool(driver),
      FINISH,
    ];
  }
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

/** Carries out a call, and gives all that the model is told of it. */
export function* runCall(call: Prepared, view: View): Activity<Report> {
  const report = "error" in call ? { text: `Error: ${call.error}.`, view } : yield* call.run(view);
  return { ...report, text: `${report.text}\n${situation(report.view)}` };
}
