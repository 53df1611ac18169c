import { sum } from "../../grade/mod.ts";
import { wireFormat } from "../../model/backends/mod.ts";
import type { ModelRequest, ModelSpec } from "../../model/mod.ts";
import { moversOf, type Recording } from "../../recording/mod.ts";

export interface DiskUse {
  readonly files: number;
  readonly diskBytes: number;
}

/** Most file systems give each file, and each folder, whole blocks of this size. */
const BLOCK_BYTES = 4096;
/** About what one arm's action takes in `shadows.jsonl`. */
const SHADOW_ACTION_BYTES = 95;
/** An episode's rows in `results.jsonl` and `results.csv`. */
const RESULT_BYTES = 2500;

const jsonBytes = (data: unknown): number => JSON.stringify(data).length;

/** The sizes of the files behind one request. A reply fits one block. */
function callFileSizes(request: ModelRequest, spec: ModelSpec | undefined): number[] {
  const format = spec && wireFormat(spec);
  const asked = jsonBytes({ state: request.state, questions: request.questions });
  const pictures = Object.values(request.images ?? {}).map(({ length }) => length);
  return [
    ...(format?.split(request) ?? [request]).flatMap((
      sent,
    ) => [format ? jsonBytes(format.bodyOf(sent)) : asked, BLOCK_BYTES, ...pictures]),
    ...format && !format.isVerbatim(request) ? [asked] : [],
  ];
}

/** What an episode like a rehearsed one takes. `spec` is undefined for a twin, and `shadowingArms` for no shadows. */
export function episodeDiskUse(
  { steps, decisions }: Recording,
  requests: readonly ModelRequest[],
  spec: ModelSpec | undefined,
  shadowingArms: number | undefined,
): DiskUse {
  const lastStep = steps.at(-1)!;
  const decisionBytes = sum(decisions.map(jsonBytes));
  const answerBytes = sum(decisions.map(({ calls = [] }) => jsonBytes(calls)));
  const sizes = [
    steps.length * jsonBytes({ ...lastStep, movers: moversOf(lastStep) }) + decisionBytes,
    ...shadowingArms === undefined ? [] : [decisions.length * shadowingArms * SHADOW_ACTION_BYTES + answerBytes],
    ...requests.flatMap((request) => callFileSizes(request, spec)),
  ];
  const blocks = 1 + sum(sizes.map((bytes) => Math.ceil(bytes / BLOCK_BYTES)));
  return { files: sizes.length, diskBytes: blocks * BLOCK_BYTES + RESULT_BYTES };
}
