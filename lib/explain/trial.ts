import { type AgentHost, recordAnswers } from "../agent_host/mod.ts";
import { pickOf, probabilityOf, sampleEvenly, scoresOf } from "../grade/mod.ts";
import { twinBackend } from "../model/backends/mod.ts";
import { type Answers, choiceAnswer, readAnswers, sureChoice, type Twin } from "../model/mod.ts";
import {
  Attempts,
  type EpisodeKey,
  fromRecorded,
  latencyOfArm,
  liveInstructionsOf,
  medianLatencyS,
  type RecordedAnswer,
  type RunFolder,
} from "../recording/mod.ts";
import { driveEpisode, episodeSetup, fallibleTwin, requestStream, withPick, wrongAnswer } from "../runner/mod.ts";
import {
  countErrors,
  errorRateOf,
  isIn,
  type Pattern,
  type Sample,
  type Situation,
  stateFields,
} from "./findings/mod.ts";

/** A pattern, as a twin can act it out. */
export interface Fault extends Situation {
  readonly question: string;
  /** For each of the twin's picks, how often the model got it wrong, and some of those answers to draw from. */
  readonly byTwinPick: ReadonlyMap<
    string,
    { readonly errorRate: number; readonly mistakes: readonly RecordedAnswer[] }
  >;
}

/** A twin that errs in some given ways, or else at random. */
export interface Flaws {
  readonly faults?: readonly Fault[];
  readonly errorRate?: number;
}

/** An episode to drive again, once for each flawed twin. */
export interface Trial {
  readonly key: EpisodeKey;
  readonly twins: readonly Flaws[];
}

export type TrialScore = EpisodeKey & { readonly success: boolean; readonly spl: number };

/** Enough to keep the mix of a model's mistakes, and few enough to send to every thread. */
const MAX_MISTAKES = 100;

export function toFault({ question, when, twinPicks, samples }: Pattern): Fault {
  const byTwinPick = [...Map.groupBy(samples, ({ twinPick }) => twinPick)].map(([pick, own]) => {
    const mistakes = sampleEvenly(own.filter(({ isWrong }) => isWrong), MAX_MISTAKES).map((sample) => sample.own);
    return [pick, { errorRate: errorRateOf(countErrors(own)), mistakes }] as const;
  });
  return { question, when, twinPicks, byTwinPick: new Map(byTwinPick) };
}

/** The model's doubt about its right answers to each question, which a threshold in the agent may turn into a mistake. */
export function doubtsOf(byQuestion: ReadonlyMap<string, readonly Sample[]>): Fault[] {
  return [...byQuestion].filter(([, samples]) => samples.some(({ isUnsure }) => isUnsure)).map(([question, samples]) =>
    toFault({
      question,
      when: [],
      samples: samples.filter(({ isWrong }) => !isWrong).map((one) => ({ ...one, isWrong: one.isUnsure })),
    })
  );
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

function faultyTwin(twin: Twin, faults: readonly Fault[], seed: number): Twin {
  return (request) => {
    const answers = readAnswers(twin(request), request.questions);
    const recorded = recordAnswers({ answers, withoutProbabilities: [] });
    const fields = stateFields(request.state);
    const random = requestStream(seed, request);
    return Object.fromEntries(
      Object.entries(answers).map(([id, right]) => {
        const twinPick = pickOf(recorded[id]);
        const active = faults.find((one) => one.question === id && isIn(one, { fields, twinPick }));
        const fault = active?.byTwinPick.get(twinPick);
        const chance = random();
        const draw = random();
        if (!fault || chance >= fault.errorRate) return [id, right];

        const seen = fault.mistakes[Math.floor(draw * fault.mistakes.length)];
        return [id, reuse(seen, right) ?? wrongAnswer(right, request.questions[id], draw)];
      }),
    );
  };
}

/** Drives a recorded episode's case in memory with each twin, from the same start and as late. No model is called. */
export async function runTrial(run: RunFolder, { key, twins }: Trial, host: AgentHost): Promise<TrialScore[]> {
  const { options } = run.manifest;
  const recording = run.episode(key).readRecording()!;
  const setup = await episodeSetup(run, key, host, recording.steps[0].pose);
  const twin = setup.agent.definition.twin!;
  const instructions = liveInstructionsOf(recording, options.instructions) ?? options.instructions ?? [];
  const isMeasured = latencyOfArm(run.arm(key.arm), options) === "measured";
  const latencyS = isMeasured ? medianLatencyS([recording]) : setup.latencyS;
  const scores: TrialScore[] = [];
  for (const { faults, errorRate = 0 } of twins) {
    const flawed = faults ? faultyTwin(twin, faults, key.seed) : fallibleTwin(twin, errorRate, key.seed);
    const backend = twinBackend(flawed, new Attempts());
    const driven = await driveEpisode({ ...setup, backend, latencyS, schedule: () => instructions });
    scores.push({ ...key, ...scoresOf(setup.task, driven) });
  }
  return scores;
}
