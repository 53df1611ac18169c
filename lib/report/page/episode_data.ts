import { round } from "../../geometry/mod.ts";
import { chancesOf, isSameAnswer, pickOf, type Result, searchSteps, sum } from "../../grade/mod.ts";
import { shortened } from "../../model/mod.ts";
import {
  type Decision,
  type EpisodeFolder,
  imageFile,
  moversOf,
  type RecordedAnswers,
  type RecordedCall,
  type Recording,
  type Shadow,
} from "../../recording/mod.ts";
import type { Robot } from "../../scene/mod.ts";
import { parseHeading } from "../../task/heading.ts";
import type { Task } from "../../task/mod.ts";
import { pieceName } from "../pictures/piece_names.ts";
import { measuresText } from "../tables/measures.ts";
import type { CallView, DecisionView, EpisodeView, Evidence } from "../web/report_types.ts";
import { commandView, isOnlyReason } from "./command_data.ts";
import { turnView } from "./conversation_data.ts";

const MAX_FRAMES = 600;
const MAX_DECISIONS = 2000;
/** A search is long and mostly plain driving, so it keeps a pose and a decision only about this often. */
const SEARCH_FRAME_S = 0.3;
const SEARCH_DECISION_S = 1.2;
/** Where evidence is rationed, a failed episode keeps it for this many decisions either side of the wrong one. */
const NEAR_CAUSE = 3;

export function pictureFiles({ attempt, images, chat }: RecordedCall): string[] | undefined {
  return chat?.pictures ?? images?.map((_, i) => imageFile(attempt, i));
}

function callView(call: RecordedCall, twinAnswers: RecordedAnswers | undefined): CallView {
  const { attempt, latencyS, answers, twinAnswered, chat } = call;
  const twin = Object.entries(twinAnswers ?? {}).filter(([id]) => id in answers)
    .map(([id, answer]) => [id, { pick: pickOf(answer), differs: !isSameAnswer(answer, answers[id]) }]);
  return {
    attempt,
    latencyS: latencyS || undefined,
    answers,
    twin: twinAnswers && Object.fromEntries(twin),
    twinAnswered,
    turn: chat && turnView(chat),
    pictures: pictureFiles(call),
  };
}

/** An agent's chances need not add up to 1. The smallest keep their digits, as they rank what is left late in a search. */
export function chanceShares(decision: Decision): DecisionView["chances"] {
  const chances = chancesOf(decision);
  if (!chances) return undefined;
  const total = sum(Object.values(chances)) || 1;
  const shares = Object.entries(chances).map(([id, chance]) => [id, Number((chance / total).toPrecision(3))]);
  return Object.fromEntries(shares);
}

/** The piece that a decision sets out for. Null where it asks again, which ends the trip before. */
function headingOf(decision: Decision): DecisionView["heading"] {
  const { events = [], calls = [] } = decision;
  const asksAgain = events.includes("stops_to_ask") || events.includes("tool_done") || calls.some(({ chat }) => chat);
  return events.map(parseHeading).findLast(Boolean) ?? (asksAgain ? null : undefined);
}

export function decisionView(
  decision: Decision,
  index: number,
  timeS: number,
  robot: Robot,
  shadow?: Shadow,
): DecisionView {
  const { calls, events, instruction } = decision;
  const views = calls?.map((call, i) => callView(call, shadow?.twinAnswers?.[i]));
  const disagrees = views?.some(({ twin = {} }) => Object.values(twin).some(({ differs }) => differs)) || undefined;
  const notable = events?.filter((event) => !parseHeading(event) && !isOnlyReason(event));
  return {
    index,
    timeS,
    ...commandView(decision, robot),
    calls: views,
    disagrees,
    events: notable?.length ? notable : undefined,
    instruction,
    chances: chanceShares(decision),
    heading: headingOf(decision),
  };
}

function isNearCause({ causeDecision }: Result, index: number): boolean {
  return causeDecision !== null && Math.abs(index - causeDecision) <= NEAR_CAUSE;
}

/** For each decision, the one whose answer it carries out: the latest to have asked a model, or -1. */
function answerIndices(decisions: readonly Decision[]): number[] {
  let latest = -1;
  return decisions.map(({ calls }, index) => {
    if (calls?.length) latest = index;
    return latest;
  });
}

function isTelling(decision: Decision): boolean {
  return Boolean(chancesOf(decision) || decision.calls?.length || decision.instruction !== undefined) ||
    decision.events?.some(parseHeading) === true;
}

/** Keeping one in so many leaves no more than `most`. An episode of no length has no `wanted` stride. */
function strideFor(length: number, most: number, wanted: number): number {
  return Math.max(Math.ceil(length / most), Number.isFinite(wanted) ? Math.round(wanted) : 1);
}

/** When each leg after the first began, as far as the robot got. */
export function legStartsS(task: Task, steps: Recording["steps"]): number[] {
  const legs = task.legsAlong(steps);
  return Array.from({ length: legs.at(-1) ?? 0 }, (_, done) => steps[legs.findIndex((leg) => leg > done)].timeS);
}

/** A long episode is thinned evenly, but keeps its end, a searcher's answers, a conversation and the decisions round the wrong one. */
export function episodeView(
  task: Task,
  result: Result,
  { steps, decisions, end }: Recording,
  shadows: readonly Shadow[] = [],
): Omit<EpisodeView, "camera"> {
  const isSearch = task.items !== undefined || task.mustBeSeen;
  const wrongPiece = task.scene.obstacles.find(({ id }) => id === result.stoppedAt);
  const stepS = steps.at(-1)!.timeS / steps.length;
  const decisionS = steps.at(-1)!.timeS / decisions.length;
  const stepStride = strideFor(steps.length, MAX_FRAMES, isSearch ? SEARCH_FRAME_S / stepS : 1);
  const decisionStride = strideFor(decisions.length, MAX_DECISIONS, isSearch ? SEARCH_DECISION_S / decisionS : 1);
  const isWanted = (i: number): boolean =>
    i % decisionStride === 0 || i === decisions.length - 1 || isNearCause(result, i) ||
    (isSearch && isTelling(decisions[i])) || Boolean(decisions[i].calls?.some(({ chat }) => chat));
  const answers = new Set(answerIndices(decisions).filter((_, i) => isWanted(i)));
  const isKept = (i: number): boolean => isWanted(i) || answers.has(i);
  // The robot should stand where it decided, so that its view is the one that a model was asked about.
  const decidedSteps = new Set(
    decisions.filter(({ calls }, i) => (isSearch || calls?.length) && isKept(i)).map(({ step }) => step),
  );
  const kept = steps.filter((_, i) => i % stepStride === 0 || i === steps.length - 1 || decidedSteps.has(i));
  return {
    result,
    frames: kept.map(({ timeS, pose }) => [round(timeS, 3), round(pose[0], 2), round(pose[1], 2), round(pose[2], 2)]),
    lastResults: end.toolResults?.map(shortened),
    movers: kept[0].movers && kept.map((step) => moversOf(step).map(([x, y]) => [round(x, 2), round(y, 2)])),
    decisions: decisions.flatMap((decision, i) =>
      isKept(i) ? [decisionView(decision, i, steps[decision.step].timeS, task.scene.robot, shadows[i])] : []
    ),
    legStartsS: task.legCount > 1 ? legStartsS(task, steps) : undefined,
    measures: measuresText(result),
    wrongPiece: wrongPiece && pieceName(task.scene, wrongPiece),
    searched: task.items
      ? Array.from(searchSteps(task, { steps }), ([id, step]) => ({ id, timeS: steps[step].timeS }))
      : undefined,
  };
}

/** Every request, or only those round the wrong decision. */
export function evidenceOf(
  result: Result,
  { decisions }: Recording,
  folder: EpisodeFolder,
  isWhole: boolean,
): Record<number, Evidence> {
  const nearCause = new Set(answerIndices(decisions).filter((_, index) => isNearCause(result, index)));
  const calls = decisions.flatMap(({ calls = [] }, index) => isWhole || nearCause.has(index) ? calls : []);
  return Object.fromEntries(calls.flatMap((call) => {
    const { state, questions } = folder.readRequest(call) ?? {};
    return questions ? [[call.attempt, { state, questions, isReworded: folder.wasReworded(call) || undefined }]] : [];
  }));
}

/**
 * Every picture as base64, or only the one that tells most: the last that was sent by the wrong decision. With no
 * failure, that is the last of all where the goal must be seen, and otherwise the first.
 */
export function picturesOf(
  task: Task,
  result: Result,
  { decisions }: Recording,
  folder: EpisodeFolder,
  isWhole: boolean,
): Record<string, string> {
  const until = result.causeDecision ?? (task.mustBeSeen ? decisions.length : 0);
  const files = decisions.slice(0, isWhole ? undefined : until + 1)
    .flatMap(({ calls = [] }) => calls.flatMap((call) => pictureFiles(call) ?? []));
  return Object.fromEntries(
    (isWhole ? files : files.slice(-1)).flatMap((file) => {
      const png = folder.readPicture(file);
      return png ? [[file, png.toBase64()]] : [];
    }),
  );
}
