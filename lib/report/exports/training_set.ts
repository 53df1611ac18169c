import { ownAnswers, pickOf } from "../../grade/mod.ts";
import { chatExamples, completionExample } from "../../model/backends/mod.ts";
import { imageFields, isTwin, type ModelRequest, type Readout } from "../../model/mod.ts";
import { asksWhere, picksLeadingTo } from "../../protocols/search/right_answers.ts";
import {
  canDifferFromTwin,
  type EpisodeKey,
  fromRecorded,
  type RecordedAnswer,
  type RecordedCall,
  type RunFolder,
} from "../../recording/mod.ts";
import { tagsOf } from "../../scene/mod.ts";
import { SearchedPlaces, type Task } from "../../task/mod.ts";

type AnswerList = readonly (readonly [question: string, answer: RecordedAnswer])[];

/** One call of an episode. A turn of a conversation has no `request`, and no answers. */
export interface Example {
  readonly key: EpisodeKey;
  readonly decision: number;
  readonly call: RecordedCall;
  readonly request?: ModelRequest;
  readonly twinAnswers: AnswerList;
  readonly rightAnswers: AnswerList;
}

/**
 * Every line of a training set has its episode's `arm`, `scene`, `case` and `seed`, and these:
 * @reference Training sets
 */
interface Row extends EpisodeKey {
  /** `test` for a case tagged `held_out`, and otherwise `train`. */
  readonly split: "train" | "test";
  /** The decision that made the request, from 0. */
  readonly decision: number;
}

/**
 * `--format chat` writes `chat.jsonl`, with a line for each request under `--readout json`, and for each question under
 * `logprobs`. A request with no right answer, such as a conversation's, is left out.
 * @reference Training sets
 */
interface ChatRow extends Row {
  /** Exactly the messages that `--api chat` sends, and then the right reply. */
  readonly messages: object[];
  /** The ids of the questions that it answers. */
  readonly questions: string[];
}

/**
 * `--format completion` writes `completion.jsonl`, with a line for each question that has a right answer. A run with
 * pictures is refused.
 * @reference Training sets
 */
interface CompletionRow extends Row {
  /** The question's id. */
  readonly question: string;
  /** The text that `hf:` puts to a causal model. */
  readonly prompt: string;
  /** The text that it scores for the right option. */
  readonly completion: string;
}

/**
 * `--format jsonl` writes `requests.jsonl`, with a line for each request. Answers have the form of a System One reply.
 * @reference Training sets
 */
interface RequestRow extends Row {
  /** The case's tags and its scene's. */
  readonly tags: readonly string[];
  /** The `state`, the `questions` and any pictures as base64 `assets`; in a conversation, `messages` and `tools`. */
  readonly request: object;
  /** The twin's answers, except that in a search they say where the item was. */
  readonly rightAnswers?: object | null;
  /** The flawless twin's answers. */
  readonly twinAnswers?: object | null;
  /** The model's answers. In a mix, those that the twin gave for it are left out. */
  readonly modelAnswers?: object | null;
  /** The model that answered; null for a twin. */
  readonly model: string | null;
  /** In a conversation, the reply, in place of answers. */
  readonly message?: object;
}

export function splitOf(run: RunFolder, key: EpisodeKey): "train" | "test" {
  return tagsOf(run.sceneOf(key), run.testCase(key)).includes("held_out") ? "test" : "train";
}

/** Where the item of a search was. Of several that would do, the one nearest the start is preferred. */
function whereItWas(task: Task, { questions }: ModelRequest): AnswerList {
  const [x, y] = task.testCase.start;
  const nearest = task.nearestRegion(x, y).target;
  const targets = task.targets.toSorted((a, b) => Number(b === nearest) - Number(a === nearest));
  const { places } = new SearchedPlaces(task);
  const holders = targets.flatMap((target) => places.filter(({ id }) => id === target.id));
  return picksLeadingTo(holders, questions).map(([id, choice]) => {
    const options = Object.keys(questions[id].criteria!);
    return [id, { choice, options, probabilities: options.map((option) => Number(option === choice)) }];
  });
}

/** A twin can only guess where an item lies, so there the scene gives the answer. */
function rightAnswersTo(task: Task, request: ModelRequest, twinAnswers: AnswerList): AnswerList {
  if (!task.items) return twinAnswers;
  return [...whereItWas(task, request), ...twinAnswers.filter(([id]) => !asksWhere(id))];
}

export function examplesOf(run: RunFolder, key: EpisodeKey): Example[] {
  const arm = run.arm(key.arm);
  const folder = run.episode(key);
  const recording = folder.readRecording();
  if (!recording) return [];
  const shadows = folder.readShadows(recording);
  const task = run.taskOf(key);
  const isFlawlessTwin = isTwin(arm) && !canDifferFromTwin(arm);
  return recording.decisions.flatMap(({ calls = [] }, decision) =>
    calls.flatMap((call, i): Example[] => {
      if (call.chat) return [{ key, decision, call, twinAnswers: [], rightAnswers: [] }];
      const request = folder.readRequest(call, call.images);
      if (!request) return [];
      const twinAnswers = Object.entries(isFlawlessTwin ? call.answers : shadows[decision]?.twinAnswers?.[i] ?? {});
      return [{ key, decision, call, request, twinAnswers, rightAnswers: rightAnswersTo(task, request, twinAnswers) }];
    })
  );
}

/** An answer in a server's form, without the probabilities that a server did not give. */
function exported(answer: RecordedAnswer): object {
  return "choice" in answer && !answer.probabilities ? { type: "choice", choice: answer.choice } : fromRecorded(answer);
}

function exportedAnswers(answers: AnswerList): object | null {
  return answers.length > 0 ? Object.fromEntries(answers.map(([id, answer]) => [id, exported(answer)])) : null;
}

/** A request with the right answers, the twin's and the model's, or a conversation's turn with its reply. */
export function requestRows(run: RunFolder, { key, decision, call, request, ...answers }: Example): RequestRow[] {
  const place = { ...key, tags: tagsOf(run.sceneOf(key), run.testCase(key)), split: splitOf(run, key), decision };
  if (!request) {
    const chat = run.episode(key).readChat(call);
    return chat ? [{ ...place, request: chat, model: call.model, message: call.chat!.message }] : [];
  }
  const isModel = !isTwin(run.arm(key.arm));
  return [{
    ...place,
    request: { state: request.state, questions: request.questions, ...imageFields(request, "assets") },
    rightAnswers: exportedAnswers(answers.rightAnswers),
    twinAnswers: exportedAnswers(answers.twinAnswers),
    model: isModel ? call.model : null,
    modelAnswers: isModel ? exportedAnswers(ownAnswers(call)) : null,
  }];
}

/**
 * The calls that a chat model would get for a request, each with the right reply. A reply in JSON must answer every
 * question, so it has the twin's guess for the furniture of rooms that the item was not in. The rows have no tags,
 * since a loader that infers types from the first rows fails on a list that is empty there.
 */
export function chatRows(run: RunFolder, example: Example, readout?: Readout): ChatRow[] {
  const { key, decision, request, twinAnswers, rightAnswers } = example;
  if (!request) return [];
  const right = new Map(rightAnswers);
  const picks = new Map([...twinAnswers, ...rightAnswers].map(([id, answer]) => [id, pickOf(answer)]));
  return chatExamples(readout ?? run.arm(key.arm).readout ?? "json", request, picks)
    .filter(({ questions }) => questions.some((id) => right.has(id)))
    .map((row) => ({ ...key, split: splitOf(run, key), decision, ...row }));
}

/** Each question that has a right answer, as `hf:` puts it to a causal model. */
export function completionRows(run: RunFolder, { key, decision, request, rightAnswers }: Example): CompletionRow[] {
  if (!request) return [];
  return rightAnswers.map(([question, answer]) => ({
    ...key,
    split: splitOf(run, key),
    decision,
    question,
    ...completionExample(request.state, request.questions[question], pickOf(answer)),
  }));
}
