import { type AgentHost, ignoredStrayFields } from "../agent_host/mod.ts";
import { ownAnswers, pickOf, probabilityOf, scoresOf } from "../grade/mod.ts";
import { type Answers, choiceAnswer, sureChoice, sureNoul } from "../model/mod.ts";
import { randomFromState } from "../random/mod.ts";
import {
  type EpisodeKey,
  fromRecorded,
  latencyOfArm,
  liveInstructionsOf,
  medianLatencyS,
  type RecordedAnswer,
  type RecordedAnswers,
  type Recording,
  type RunFolder,
} from "../recording/mod.ts";
import { driveEpisode, episodeSetup, requestKey, withMistakes, withPick, wrongAnswer } from "../runner/mod.ts";
import { type Habits, habitsIn, isIn, type Situation } from "./findings/mod.ts";
import { type SolvedRequest, Solver } from "./solver.ts";

/** A mistake, as a twin can act it out. */
export interface Fault {
  readonly questions: readonly string[];
  /** Where it is made, for a fault of one question. By default, in any state. */
  readonly situation?: Situation;
  readonly habits: Habits;
  /** Whether it is the low probabilities of right picks, and no wrong pick. */
  readonly isDoubt?: boolean;
}

/** A question that gets the first of these picks that is on offer. */
export interface HeldAnswer {
  readonly question: string;
  readonly picks: readonly string[];
}

/** A twin that errs in some given ways, or holds one answer, or else errs at random. */
export interface Flaws {
  readonly faults?: readonly Fault[];
  readonly held?: HeldAnswer;
  readonly errorRate?: number;
}

/** An episode to drive again, once for each flawed twin. */
export interface Trial {
  readonly key: EpisodeKey;
  readonly twins: readonly Flaws[];
}

export interface TrialScore extends EpisodeKey {
  readonly success: boolean;
  readonly spl: number;
  /** For the flawless twin, each question that it was asked, with its pick. */
  readonly picks?: readonly (readonly [string, string])[];
}

/** A recorded answer as an answer to another request, as sure as it was. Undefined if its pick is not on offer there. */
function reuse(own: RecordedAnswer, right: Answers[string]): Answers[string] | undefined {
  if (!("choice" in own)) return fromRecorded(own);
  if (right.type !== "choice" || !Object.hasOwn(right.probabilities, own.choice)) return undefined;
  const offered = Object.keys(right.probabilities);
  if (!own.probabilities) return sureChoice(own.choice, offered);
  const weights = Object.fromEntries(offered.map((option) => [option, probabilityOf(own, option) ?? 0]));
  return weights[own.choice] > 0 ? choiceAnswer(own.choice, weights) : withPick(right, own.choice);
}

/** What the model answered in one episode, in order, for each request. */
type Replies = ReadonlyMap<string, readonly RecordedAnswers[]>;

function repliesIn(run: RunFolder, key: EpisodeKey, { decisions }: Recording): Replies {
  const folder = run.episode(key);
  const replies = new Map<string, RecordedAnswers[]>();
  for (const call of decisions.flatMap(({ calls = [] }) => calls)) {
    const request = folder.readRequest(call);
    if (request) replies.getOrInsert(requestKey(request), []).push(call.answers);
  }
  return replies;
}

/** Answers a request, given what the twin makes of it. */
type FlawedTwin = (solved: SolvedRequest) => Answers;

/** Where the model met the very same request, its own pick is used. Elsewhere one is drawn from its habits. */
function faultyTwin(faults: readonly Fault[], replies: Replies): FlawedTwin {
  const unused = new Map([...replies].map(([key, answers]) => [key, answers.values()]));
  return ({ key, request, right, picks, fields, stream }) => {
    const reply = unused.get(key)?.next().value;
    const random = randomFromState(stream);
    const answers = { ...right };
    for (const { questions, situation, habits, isDoubt } of faults) {
      const twinPicks = questions.map((id) => picks.get(id) ?? "");
      if (situation && !isIn(situation, { fields, twinPick: twinPicks[0] })) continue;
      if (reply && !isDoubt) {
        const differing = questions.filter((id, i) => Object.hasOwn(reply, id) && pickOf(reply[id]) !== twinPicks[i]);
        for (const id of differing) answers[id] = fromRecorded(reply[id]);
        continue;
      }
      const { errorRate, mistakes } = habitsIn(habits, twinPicks, fields);
      if (random() >= errorRate) continue;
      for (const [id, seen] of mistakes[Math.floor(random() * mistakes.length)]) {
        answers[id] = reuse(seen, right[id]) ?? wrongAnswer(right[id], request.questions[id], random());
      }
    }
    return answers;
  };
}

function heldAnswer(right: Answers[string], picks: readonly string[]): Answers[string] {
  if (right.type === "noul") return sureNoul(picks[0] === "yes");
  if (right.type === "score") return { type: "score", score: Number(picks[0]) };
  const offered = Object.keys(right.probabilities);
  return sureChoice(picks.find((pick) => offered.includes(pick)) ?? offered[0], offered);
}

function flawedTwin({ faults, held, errorRate }: Flaws, replies: Replies): FlawedTwin {
  if (faults) return faultyTwin(faults, replies);
  if (errorRate) return ({ right, request, stream }) => withMistakes(right, request.questions, errorRate, stream);
  if (!held) return ({ right }) => right;
  return ({ right }) =>
    Object.hasOwn(right, held.question)
      ? { ...right, [held.question]: heldAnswer(right[held.question], held.picks) }
      : right;
}

function picksIn({ decisions }: Recording): [string, string][] {
  return decisions.flatMap(({ calls = [] }) => calls).flatMap(ownAnswers).map(([id, answer]) => [id, pickOf(answer)]);
}

/** Drives a recorded episode's case in memory with each twin, from the same start and as late. No model is called. */
export async function runTrial(run: RunFolder, { key, twins }: Trial, host: AgentHost): Promise<TrialScore[]> {
  const { options } = run.manifest;
  const recording = run.episode(key).readRecording()!;
  const setup = await episodeSetup(run, key, host, recording.steps[0].pose);
  const solver = new Solver(setup.agent.definition.twin!, key.seed);
  const instructions = liveInstructionsOf(recording, options.instructions) ?? options.instructions ?? [];
  const isMeasured = latencyOfArm(run.arm(key.arm), options) === "measured";
  const latencyS = isMeasured ? medianLatencyS([recording]) : setup.latencyS;
  const replies: Replies = twins.some(({ faults }) => faults) ? repliesIn(run, key, recording) : new Map();
  const ignoresStrayFields = ignoredStrayFields(recording.end);
  const isBundled = run.arm(key.arm).file === undefined;
  const scores: TrialScore[] = [];
  for (const flaws of twins) {
    const flawed = flawedTwin(flaws, replies);
    // The trials share their answers, and a user's agent may edit those that it is given.
    const backend = solver.backend(isBundled ? flawed : (solved) => structuredClone(flawed(solved)));
    const driven = await driveEpisode({
      ...setup,
      backend,
      latencyS,
      ignoresStrayFields,
      schedule: () => instructions,
    });
    scores.push({
      ...key,
      ...scoresOf(setup.task, driven),
      picks: flaws.errorRate === 0 ? picksIn(driven) : undefined,
    });
  }
  return scores;
}
