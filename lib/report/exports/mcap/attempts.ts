import { appliedStepOf, type EpisodeFolder, type Recording } from "../../../recording/mod.ts";
import { ROBOT_FRAME, stampOf } from "./primitives.ts";
import type { Message } from "./topics.ts";

/**
 * Each request and reply, by step. Attempts have no times of their own, so a request goes where its decision was asked
 * for and a reply where that took effect. An unused attempt goes with the next used one, which was its retry.
 */
export function attemptMessages(folder: EpisodeFolder, { steps, decisions }: Recording): Map<number, Message[]> {
  const decisionByAttempt = new Map(
    decisions.flatMap((decision) =>
      (decision.calls ?? []).flatMap(({ attempt, laterAttempts = [] }) => [attempt, ...laterAttempts]).map((attempt) =>
        [attempt, decision] as const
      )
    ),
  );
  const pictures = Map.groupBy(
    [...Deno.readDirSync(folder.path)].map(({ name }) => name).filter((name) => /^\d+-image(-\d+)?\.png$/.test(name)),
    (name) => parseInt(name),
  );
  let owner = decisions.findLast(({ action }) => !action);
  const placed = folder.readAttempts().toReversed()
    .map((attempt) => {
      owner = decisionByAttempt.get(attempt.number) ?? owner;
      return { ...attempt, decision: owner };
    }).reverse();

  const byStep = new Map<number, Message[]>();
  const add = (step: number, topic: Message["topic"], fields: object): void => {
    byStep.getOrInsert(step, []).push({ topic, data: { timestamp: stampOf(steps[step].timeS), ...fields } });
  };
  for (const { number: attempt, sent, response: outcome, decision } of placed) {
    const asked = decision?.step ?? steps.length - 1;
    const names = pictures.get(attempt) ?? [];
    add(asked, "/model/request", { attempt, body: JSON.stringify(sent) });
    for (const png of names.map((_, i) => folder.readImage(attempt, i))) {
      add(asked, "/model/image", { frame_id: ROBOT_FRAME, format: "png", data: png.toBase64() });
    }
    add(decision ? appliedStepOf(decision) : asked, "/model/reply", {
      attempt,
      isUsed: decisionByAttempt.has(attempt),
      latencyS: outcome.latencyS,
      ...("error" in outcome
        ? { status: 0, body: "null", error: outcome.error }
        : { status: outcome.status, body: JSON.stringify(outcome.body ?? null), error: "" }),
    });
  }
  return byStep;
}
