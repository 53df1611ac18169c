import { isDeepStrictEqual } from "node:util";
import type { Drive } from "../agent/mod.ts";
import { AgentHost } from "../agent_host/mod.ts";
import { Environment } from "../environment/mod.ts";
import { caseProblem } from "../generators/mod.ts";
import { gradeLooseRecording } from "../grade/mod.ts";
import { isBadInput, quote } from "../input/mod.ts";
import { appliedStepOf, type Recording, tasksOf } from "../recording/mod.ts";
import { driveEpisode } from "../runner/mod.ts";
import { type Case, type Scene, sceneFromText } from "../scene/mod.ts";
import { bundledTask, type Task, type TaskDefinitions, taskOf } from "../task/mod.ts";
import { vetoesOf } from "./judge.ts";
import type { EvaluateOptions } from "./options/options.ts";
import { parseOptions, refuse } from "./options/settings.ts";
import { selectCases } from "./plan/cases.ts";
import { defaultSuite } from "./plan/tasks.ts";

/** What is wrong with a case, or else what is worth knowing of it, if anything. */
interface Finding {
  readonly fault?: string;
  readonly note?: string;
  /** Whether the fault is only that `planner` breaks the referee's rule, which another agent may keep. */
  readonly isOnlyVetoed?: true;
}

/** A case as `scene/case`, and what its check found. */
export interface CaseCheck extends Finding {
  readonly name: string;
}

/** A plan that is drawn from two at random then passes once in a million times. */
const PREPARATIONS = 20;
const HEADINGS = 16;
/** More than one, so that a whole turn is over before the time is. */
const TURNS = 1.25;
const STAND: Drive = { kind: "drive", forwardMps: 0, turnRadps: 0 };

/** Ways to pass the time at the goal: the rate of turn, as a multiple of the mean, when a share of it has passed. */
const LINGERINGS: Readonly<Record<string, (share: number) => number>> = {
  "waits": () => 0,
  "turns on the spot": () => 1,
  "turns on the spot and waits by turns": (share) => share * HEADINGS * TURNS % 1 < 0.25 ? 4 : 0,
};

function begun(task: Task): Environment {
  const environment = new Environment({ task, needs: [], seed: 0 });
  environment.begin();
  return environment;
}

/** Whether the robot comes to succeed without leaving its place. */
function lingers(environment: Environment, turnAt: (share: number) => number): boolean {
  const spanS = environment.leftS;
  const meanRadps = TURNS * 2 * Math.PI / spanS;
  while (!environment.isSolved && !environment.ending) {
    environment.advance({ ...STAND, turnRadps: meanRadps * turnAt(1 - environment.leftS / spanS) }, 1);
  }
  return environment.isSolved;
}

/** The episode as it stood at its last decision, with the referee's memory of it. */
function drivenAgain(task: Task, { decisions }: Recording): Environment {
  const environment = begun(task);
  decisions.slice(0, -1).forEach((decision, i) => {
    const steps = appliedStepOf(decisions[i + 1]) - appliedStepOf(decision);
    if (decision.action?.kind === "drive") environment.advance(decision.action, steps);
  });
  return environment;
}

function standingFault(task: Task): string | undefined {
  const environment = begun(task);
  // An agent may finish at once, and the measures must bear that.
  task.measure(environment.steps);
  const isSolved = lingers(environment, LINGERINGS.waits);
  task.measure(environment.steps);
  if (!isSolved) return undefined;
  const { timeS } = environment.world.state;
  return `it is solved by standing still${timeS > 0 ? ` for ${timeS.toFixed(1)} s` : ", and finishing at once"}`;
}

function hasOnePlan({ scene, testCase }: Pick<Task, "scene" | "testCase">, definitions: TaskDefinitions): boolean {
  // A case is prepared afresh for each copy of its goal.
  const plans = Array.from({ length: PREPARATIONS }, () => {
    const { plan } = taskOf(scene, { ...testCase, goal: structuredClone(testCase.goal) }, { definitions });
    return { ...plan, referee: Boolean(plan.referee) };
  });
  return plans.every((plan) => isDeepStrictEqual(plan, plans[0]));
}

async function solvability(task: Task, host: AgentHost): Promise<Finding> {
  const agent = await host.configure({ agent: "planner", options: {} }, task);
  const recording = await driveEpisode({ task, agent, seed: 0 });
  const { steps } = recording;
  if (vetoesOf(task, steps).some((isVetoed, i) => isVetoed !== Boolean(steps[i].isVetoed))) {
    return { fault: 'its referee judges the same drive differently the next time: keep its memory inside "referee"' };
  }
  const { success, outcome, cause } = gradeLooseRecording(task, recording);
  if (success) return {};
  if (cause !== "vetoed") return { fault: `planner does not solve it: ${[...new Set([outcome, cause])].join(", ")}` };
  const [way] = Object.entries(LINGERINGS).find(([, turnAt]) => lingers(drivenAgain(task, recording), turnAt)) ?? [];
  if (way) return { note: `the referee vetoes planner, but it is solved if the robot then ${way} at the goal` };
  return {
    fault: "the referee vetoes planner, even if the robot then waits and turns at the goal until the time limit",
    isOnlyVetoed: true,
  };
}

async function examine(scene: Scene, testCase: Case, definitions: TaskDefinitions, host: AgentHost): Promise<Finding> {
  const task = taskOf(scene, testCase, { definitions });
  if (!hasOnePlan({ scene, testCase }, definitions)) return { fault: '"prepare" gives another plan when called again' };
  const problem = caseProblem(scene, testCase, definitions);
  const [x, y] = testCase.start;
  if (problem && !task.legs.every((leg) => leg.contains(x, y))) return { fault: problem };
  const fault = standingFault(task) ?? problem;
  return fault ? { fault } : await solvability(task, host);
}

/**
 * `doctor --task` checks each chosen case, and writes nothing. A case is faulty if:
 *
 * - `eval` would refuse it, or the task's code fails on it, the measures included;
 * - `prepare` gives another plan when called again, or the referee judges the same drive differently;
 * - standing still solves it, at once or at any time up to the limit;
 * - `planner` does not solve it with the seed 0. If only the referee stops it, the robot then waits and turns on the
 *   spot at the goal until the time limit, and a note says if that solves it. If not, the case counts as "in doubt".
 *
 * @reference Tasks
 */
export async function* checkTasks(options: EvaluateOptions): AsyncGenerator<CaseCheck> {
  const settings = parseOptions(options);
  await using host = new AgentHost();
  const suite = await defaultSuite([], host, settings.tasks);
  const { entries, texts, definitions } = await selectCases(settings, suite, false);
  const absent = settings.tasks.map((name) => name.toLowerCase())
    .find((name) => bundledTask(name) && !tasksOf(entries).includes(name));
  if (absent) refuse(`no case that was chosen has the task ${quote(absent)}`);
  for (const [i, { id, cases }] of entries.entries()) {
    const scene = sceneFromText(texts[i], id);
    for (const testCase of scene.cases.filter(({ id }) => cases.includes(id))) {
      const name = `${id}/${testCase.id}`;
      settings.onActivity?.(`Checking ${name}`);
      const finding = await examine(scene, testCase, definitions, host).catch((error) => {
        if (isBadInput(error)) return { fault: error.message };
        throw error;
      });
      yield { name, ...finding };
    }
  }
}
