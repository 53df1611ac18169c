import { sum } from "../../grade/mod.ts";
import type { ModelRequest } from "../../model/mod.ts";
import { moversOf, type Recording } from "../../recording/mod.ts";

export interface DiskUse {
  readonly files: number;
  /** The files' contents. A file system rounds each small file up. */
  readonly diskBytes: number;
}

const jsonBytes = (data: unknown): number => JSON.stringify(data).length;

/** About what an episode like a dry run takes. `sent` has one request for each call that is traced. */
export function episodeDiskUse(
  { steps, decisions }: Recording,
  sent: readonly ModelRequest[],
  shadowingArms: number | undefined,
): DiskUse {
  const lastStep = steps.at(-1)!;
  const stepBytes = steps.length * jsonBytes({ ...lastStep, movers: moversOf(lastStep) });
  const actionBytes = sum(decisions.map(({ action }) => jsonBytes(action ?? null)));
  const pictures = sent.flatMap(({ images = {} }) => Object.values(images));
  const requestBytes = sum(sent.map(({ state, questions }) => jsonBytes({ state, questions })));
  // Answers stand both in the recording and in the response files.
  const decisionBytes = sum(decisions.map((decision) => jsonBytes(decision) + jsonBytes(decision.calls ?? [])));
  return {
    files: (shadowingArms === undefined ? 1 : 2) + 2 * sent.length + pictures.length,
    diskBytes: stepBytes + decisionBytes + (shadowingArms ?? 0) * actionBytes + requestBytes +
      sum(pictures.map(({ length }) => length)),
  };
}
