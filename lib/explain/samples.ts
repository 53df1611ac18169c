import { creditFor, ownAnswers, pickOf, probabilityOf } from "../grade/mod.ts";
import { sha256 } from "../input/mod.ts";
import type { Twin } from "../model/mod.ts";
import type { EpisodeKey, RunFolder } from "../recording/mod.ts";
import { twinAnswersTo } from "../runner/mod.ts";
import { type Sample, stateFields } from "./findings/mod.ts";

/**
 * A pick is no mistake if the twin gives it this share of the probability of its own.
 * @reference explain
 */
const LEAST_CREDIT = 0.9;

/**
 * An arm's answers beside its twin's, by question. A request that comes again is left out: a stuck robot asks the
 * same thing for minutes, and one mistake would then look like a pattern.
 */
export function readSamples(run: RunFolder, episodes: readonly EpisodeKey[], twin: Twin): Map<string, Sample[]> {
  const byQuestion = new Map<string, Sample[]>();
  const seen = new Set<string>();
  for (const key of episodes) {
    const folder = run.episode(key);
    folder.readRecording()!.decisions.forEach(({ calls = [] }, decision) => {
      for (const call of calls) {
        const request = folder.readRequest(call);
        const hash = request && sha256(JSON.stringify(request));
        if (!hash || seen.has(hash)) continue;
        seen.add(hash);
        const right = twinAnswersTo(twin, request);
        if (!right) continue;
        const fields = stateFields(request.state);
        for (const [question, own] of ownAnswers(call)) {
          const isWrong = creditFor(own, right[question]) < LEAST_CREDIT;
          const twinPick = pickOf(right[question]);
          const pick = pickOf(own);
          const isUnsure = !isWrong &&
            (probabilityOf(own, pick) ?? 1) < LEAST_CREDIT * (probabilityOf(right[question], pick) ?? 1);
          byQuestion.getOrInsert(question, []).push({
            fields,
            own,
            twinPick,
            isWrong,
            isUnsure,
            key,
            decision,
            requestHash: hash,
          });
        }
      }
    });
  }
  return byQuestion;
}
