import { z } from "zod";

/** What decides the answers of an `hf:` model. */
export const weightsSchema = z.object({
  /** The commit on huggingface.co, or a hash of a folder's files. An adapter's hash is followed by its base's revision. */
  revision: z.string().regex(/^\w+$/),
  /** How options are scored. */
  method: z.string(),
  /** The precision that it runs in. */
  dtype: z.string(),
  /** Where it first ran, such as `cuda:0`. A resume or another shard may run elsewhere. */
  device: z.string().optional(),
});

export type Weights = Readonly<z.infer<typeof weightsSchema>>;

/** An `hf:` model cannot be loaded. */
export class LoadFailure extends Error {}

/** Why answers from these two cannot be in one run, if they cannot. */
export function weightsChange(was: Weights, is: Weights): string | undefined {
  if (was.revision !== is.revision) {
    return `its weights changed from ${was.revision.slice(0, 12)} to ${is.revision.slice(0, 12)}`;
  }
  if (was.dtype !== is.dtype) return `its precision changed from ${was.dtype} to ${is.dtype}`;
  return was.method === is.method ? undefined : `its scoring method changed from ${was.method} to ${is.method}`;
}
