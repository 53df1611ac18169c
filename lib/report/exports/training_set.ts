import { ownAnswers } from "../../grade/mod.ts";
import { imageFields, isTwin } from "../../model/mod.ts";
import {
  canDifferFromTwin,
  type EpisodeKey,
  fromRecorded,
  type RecordedAnswer,
  type Recording,
  type RunFolder,
} from "../../recording/mod.ts";
import { tagsOf } from "../../scene/mod.ts";

/** An answer in a server's form, without the probabilities that a server did not give. */
function exported(answer: RecordedAnswer): object {
  return "choice" in answer && !answer.probabilities ? { type: "choice", choice: answer.choice } : fromRecorded(answer);
}

function exportedAnswers(answers: readonly [string, RecordedAnswer][]): object | null {
  return answers.length > 0 ? Object.fromEntries(answers.map(([id, answer]) => [id, exported(answer)])) : null;
}

/** One row for each request of an episode, with the twin's answers and the model's, or with a chat's reply. */
export function trainingRows(run: RunFolder, key: EpisodeKey, recording: Recording): object[] {
  const arm = run.arm(key.arm);
  const folder = run.episode(key);
  const shadows = folder.readShadows(recording);
  const tags = tagsOf(run.sceneOf(key), run.testCase(key));
  return recording.decisions.flatMap(({ calls = [] }, decision) =>
    calls.flatMap((call, i): object[] => {
      const chat = folder.readChat(call);
      if (chat) return [{ ...key, tags, decision, request: chat, model: call.model, message: call.chat!.message }];
      const request = folder.readRequest(call, call.images);
      if (!request) return [];
      const isFlawlessTwin = isTwin(arm) && !canDifferFromTwin(arm);
      const twinAnswers = isFlawlessTwin ? call.answers : shadows[decision]?.twinAnswers?.[i];
      return [{
        ...key,
        tags,
        decision,
        request: { state: request.state, questions: request.questions, ...imageFields(request, "assets") },
        twinAnswers: exportedAnswers(Object.entries(twinAnswers ?? {})),
        model: isTwin(arm) ? null : call.model,
        modelAnswers: isTwin(arm) ? null : exportedAnswers(ownAnswers(call)),
      }];
    })
  );
}
