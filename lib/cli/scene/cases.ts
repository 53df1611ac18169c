import { Command, type CommandUnknownOpts, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { AgentHost } from "../../agent_host/mod.ts";
import { indoorArea, LEAST_ROUTE_M, MOST_ROUTE_M, rectangleArea, withCase, withCases } from "../../generators/mod.ts";
import type { Bounds } from "../../geometry/mod.ts";
import { scoresOf } from "../../grade/mod.ts";
import { quote, refuse } from "../../input/mod.ts";
import { count, decimal, terminalText } from "../../report/mod.ts";
import { driveEpisode } from "../../runner/mod.ts";
import { type Case, type Scene, sceneText } from "../../scene/mod.ts";
import { DEFAULT_TASK, taskOf } from "../../task/mod.ts";
import { numberList, wholeFrom } from "../flags.ts";
import { warn } from "../progress.ts";
import { saveFile } from "../save.ts";
import { setActivity } from "../watchdog.ts";
import { openAndWarn, outOption } from "./files.ts";
import { withRandomObjectNav } from "./object_nav_cases.ts";
import { AREA_ADVICE, describeRequests, type RandomOptions, withRandomSearches } from "./search_cases.ts";

/** Lists cases with their lengths, and warns of each that the blindest baseline solves. */
async function describeCases(scene: Scene, cases: readonly Case[]): Promise<void> {
  const tasks = cases.map((testCase) => taskOf(scene, testCase));
  const rows = tasks.map((task) => {
    const { id, start: [x, y], tags } = task.testCase;
    return [id, task.label, `${decimal(task.shortestM(x, y), 1)} m`, tags.join(", ")];
  });
  const header = ["case", "target", "route", "tags"];
  console.log(terminalText([{ title: `Added ${count(cases.length, "case")}`, header, rows }]));
  await using host = new AgentHost();
  const agent = await host.configure({ agent: "greedy_bearing", options: {} });
  for (const task of tasks) {
    const { success } = scoresOf(task, await driveEpisode({ task, agent, seed: 0 }));
    if (success) warn(`The case ${quote(task.testCase.id)} does not discriminate: greedy_bearing solves it`);
  }
}

function rectangle(text: string): Bounds {
  const [x0, y0, x1, y1] = numberList(4)(text);
  return [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
}

function withRandomCases(given: Scene, file: string, { wanted, seed, area }: RandomOptions, isChosen: boolean): Scene {
  const scene = withCases(given, wanted, seed, area);
  const added = scene.cases.length - given.cases.length;
  const where = isChosen ? " within --area" : area ? " on its mapped, enclosed floor" : "";
  const routes = `routes of ${LEAST_ROUTE_M} to ${MOST_ROUTE_M} m for its robot${where}`;
  if (added === 0) {
    refuse(`add cases to ${quote(file)}`, `it has no ${routes}${area ? `: ${AREA_ADVICE}` : ""}`);
  }
  if (added < wanted) warn(`Found only ${added} of ${wanted} cases with ${routes}`);
  return scene;
}

/** How cases are drawn and listed, for each task that has a generator. */
const GENERATORS = {
  reach: { withRandom: withRandomCases, describe: describeCases },
  search: { withRandom: withRandomSearches, describe: describeRequests },
  object_nav: { withRandom: withRandomObjectNav, describe: describeRequests },
};
const GENERATED = Object.keys(GENERATORS) as (keyof typeof GENERATORS)[];
const RANDOM_FLAGS = ["count", "seed", "area"];

function generatedTask(text: string): keyof typeof GENERATORS {
  const task = GENERATED.find((name) => name === text);
  if (task) return task;
  throw new InvalidArgumentError(
    `Allowed choices are ${GENERATED.join(", ")}. For a task of your own, map a home's cases to it in a suite file, ` +
      "as docs/guides/write-a-task.md shows.",
  );
}

export function casesCommand(): CommandUnknownOpts {
  return new Command("cases")
    .description("Add valid cases to a scene: to reach a target, search for an item or find furniture")
    .argument("<file>", "a scene, in any format that `scene import` reads")
    .addOption(outOption("scene JSON"))
    .addOption(
      new Option("--task <name>", "reach a target, search for one of the scene's items, or find furniture with no map")
        .choices(GENERATED).argParser(generatedTask).default(GENERATED[0]),
    )
    .option(
      "--count <n>",
      "how many starts to add, up to 1000. Search and object_nav ask in three ways from each",
      wholeFrom(1, 1000),
      8,
    )
    .option("--seed <s>", "picks the targets and starts", wholeFrom(0), 0)
    .option(
      "--area <x0,y0,x1,y1>",
      "keep starts, and the goals of reach, in this rectangle (default: the mapped, enclosed floor)",
      rectangle,
    )
    .addOption(
      new Option("--start <x,y,yaw>", "add one case from here, in metres and radians").argParser(numberList(2, 3))
        .conflicts(RANDOM_FLAGS),
    )
    .addOption(
      new Option("--goal <x,y>", "with --start, the goal of the case").argParser(numberList(2)).conflicts(RANDOM_FLAGS),
    )
    .action(async (file, { out, task, count: wanted, seed, area, start, goal }) => {
      if (task !== DEFAULT_TASK && (start || goal)) {
        refuse("add the case", `--start and --goal need --task ${quote(DEFAULT_TASK)}: got ${quote(task)}`, TypeError);
      }
      if (!start !== !goal) {
        refuse(
          "add the case",
          `it needs both --start and --goal: ${start ? "--goal" : "--start"} is missing`,
          TypeError,
        );
      }
      const { scene: given, format, alsoRead = [] } = await openAndWarn(file);
      setActivity("Finding routes");
      let scene: Scene;
      if (start && goal) scene = withCase(given, start, [goal[0], goal[1]], file);
      else {
        const options = { wanted, seed, area: area ? rectangleArea(area) : indoorArea(given) };
        scene = await GENERATORS[task].withRandom(given, file, options, Boolean(area));
        if (options.area && !area) console.log(`Cases keep to the scene's mapped, enclosed floor; ${AREA_ADVICE}`);
      }
      // Adding to our own file in place keeps all that it held.
      saveFile(out, sceneText(scene), { isAtomic: true, sources: format === "naveval" ? [] : [file, ...alsoRead] });
      await GENERATORS[task].describe(scene, scene.cases.slice(given.cases.length));
      console.log(`Wrote ${out}`);
    });
}
