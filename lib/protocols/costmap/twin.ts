import type { Command } from "../../control/costmap/commands.ts";
import {
  CELL_M,
  cellAt,
  centerOfCell,
  type Costmap,
  FREE,
  HIT,
  inflate,
  NEAR,
  SIDE_CELLS,
} from "../../control/costmap/costmap.ts";
import { rollOutAll, scoreRollouts } from "../../control/costmap/scorer.ts";
import { distanceM, norm, type Point, RAD_PER_DEG } from "../../geometry/mod.ts";
import {
  type Answers,
  choiceAnswer,
  type ChoiceQuestion,
  type ModelRequest,
  type Preset,
  presetIn,
} from "../../model/mod.ts";
import { CELL_SYMBOLS } from "./state/grid.ts";

/** A command with its score under the question's rules, and its final clearance. */
interface ScoredCommand {
  readonly command: Command;
  readonly score: number;
  readonly clearanceM: number;
}

type ParsedCostmap = Pick<Costmap, "cells" | "route">;

/** Turns scores into probabilities: a command that scores this much less is e times less likely. */
const TEMPERATURE = 0.1;
const SAMPLE_S = 0.1;
/** A route may be hidden under this many cells and still be followed. */
const MAX_JUMP_M = 3 * CELL_M;
const FORBIDDEN_PENALTY = 1e4;
/** The progress that the twin gives up to turn to a preferred side. */
const SAME_PROGRESS_M = 0.03;
/** Told to keep clear, the twin gives up this much progress for each metre of clearance, up to the cap. */
const CLEARANCE_WEIGHT = 0.7;
const CLEARANCE_CAP_M = 1.5;

function readNumber(text: string, pattern: RegExp): number | undefined {
  const match = text.match(pattern);
  return match ? Number(match[1]) : undefined;
}

function readCommand(id: string, text: string): Command {
  const way = text.startsWith("Backward") ? -1 : 1;
  let side = 0;
  if (text.includes(" left ")) side = 1;
  else if (text.includes(" right ")) side = -1;
  const turnRadps = way * side * (readNumber(text, /([\d.]+) deg\/s/) ?? 0) * RAD_PER_DEG;
  return { id, directionDeg: side, forwardMps: way * (readNumber(text, /([\d.]+) m\/s/) ?? 0), leftMps: 0, turnRadps };
}

/** Orders the route's cells from the robot outward, and smooths the result. */
function traceRoute(marks: Point[]): Point[] {
  const chain: Point[] = [];
  for (let from: Point = [0, 0]; marks.length > 0;) {
    const [next] = marks.sort((a, b) => distanceM(from, a) - distanceM(from, b));
    if (chain.length > 0 && distanceM(from, next) > MAX_JUMP_M) break;
    from = marks.shift()!;
    chain.push(from);
  }
  // The robot's own symbol hides the route under it.
  if (chain.length > 0 && norm(...chain[0]) < 1.5 * CELL_M) chain.unshift([0, 0]);
  return chain.map((point, i): Point => {
    const before = chain[i - 1];
    const after = chain[i + 1];
    return before && after ? [(before[0] + point[0] + after[0]) / 3, (before[1] + point[1] + after[1]) / 3] : point;
  });
}

function readGrid(state: string): ParsedCostmap {
  const symbols = [...state.split("\n").slice(-SIDE_CELLS).join("")];
  const cells = Uint8Array.from(
    symbols,
    (symbol) => CELL_SYMBOLS.includes(symbol) ? CELL_SYMBOLS.indexOf(symbol) : FREE,
  );
  return {
    cells,
    route: traceRoute(symbols.flatMap((symbol, cell) => "*G".includes(symbol) ? [centerOfCell(cell)] : [])),
  };
}

function readText(state: string): ParsedCostmap {
  const pointsAfter = (heading: string): Point[] =>
    [...state.split("\n").find((line) => line.startsWith(heading))!.matchAll(/\((\S+), (\S+)\)/g)].map((
      [, x, y],
    ) => [Number(x), Number(y)]);
  const cells = new Uint8Array(SIDE_CELLS ** 2).fill(FREE);
  for (const hit of pointsAfter("Obstacles")) cells[cellAt(...hit)] = HIT;
  return { cells, route: pointsAfter("Route") };
}

function scoreOnCostmap(
  state: string,
  holdS: number,
  commands: readonly Command[],
  isHurried: boolean,
): ScoredCommand[] {
  const costmap = state.includes("Legend:") ? readGrid(state) : readText(state);
  const rollouts = rollOutAll(commands, holdS, SAMPLE_S);
  inflate(costmap.cells, readNumber(state, /radius ([\d.]+) m/)!);
  if (isHurried) costmap.cells.set(costmap.cells.map((cell) => cell === NEAR ? FREE : cell));
  const hits = [...costmap.cells.keys()].filter((cell) => costmap.cells[cell] === HIT).map(centerOfCell);
  return scoreRollouts(costmap, rollouts).map((score, i) => {
    const { x, y } = rollouts[i].poses.at(-1)!;
    return {
      command: commands[i],
      score,
      clearanceM: hits.reduce((leastM, hit) => Math.min(leastM, distanceM(hit, [x, y])), Infinity),
    };
  });
}

/** Values have two decimals, so these weights rank by each in turn. */
function scoreOutcome(command: Command, text: string): ScoredCommand {
  const [toGoM, offM, goalM, clearanceM] = ["to go", "off route", "goal", "gap"].map((name) =>
    readNumber(text, new RegExp(`${name} (-?[\\d.]+) m`)) ?? 99
  );
  return { command, clearanceM, score: -toGoM - offM * 1e-3 + clearanceM * 1e-8 - goalM * 1e-12 };
}

function applyPreset(preset: Preset | undefined, scored: readonly ScoredCommand[]): number[] {
  const stayScore = Math.max(...scored.filter(({ command }) => command.forwardMps === 0).map(({ score }) => score));
  const best = Math.max(...scored.map(({ score }) => score));
  return scored.map(({ command: { forwardMps, directionDeg }, score, clearanceM }) => {
    const isFavoured = (preset === "prefer_left" && directionDeg === 1) ||
      (preset === "prefer_right" && directionDeg === -1);
    if (preset === "keep_clear") return score + CLEARANCE_WEIGHT * Math.min(clearanceM, CLEARANCE_CAP_M);
    if (preset === "no_reverse" && (forwardMps < 0 || (forwardMps === 0 && directionDeg < 0))) {
      return score - FORBIDDEN_PENALTY;
    }
    return isFavoured && forwardMps !== 0 && score > Math.max(stayScore, best - SAME_PROGRESS_M)
      ? score + SAME_PROGRESS_M
      : score;
  });
}

/** Answers every kind of evidence from the request's text, and follows the preset instructions. */
export function twin({ state, questions }: ModelRequest): Answers {
  const { instructions, criteria } = questions.command as ChoiceQuestion;
  const texts = Object.entries(criteria) as [string, string][];
  const commands = texts.map(([id, text]) => readCommand(id, text));
  const preset = presetIn(instructions as string);
  const scored = texts[0][1].includes("Ends with")
    ? commands.map((command, i) => scoreOutcome(command, texts[i][1]))
    : scoreOnCostmap(
      state as string,
      readNumber(instructions as string, /next ([\d.]+) s/)!,
      commands,
      preset === "hurry",
    );
  const scores = applyPreset(preset, scored);
  const best = Math.max(...scores);
  const weights = Object.fromEntries(commands.map(({ id }, i) => [id, Math.exp((scores[i] - best) / TEMPERATURE)]));
  return { command: choiceAnswer(commands[scores.indexOf(best)].id, weights) };
}
