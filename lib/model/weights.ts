import { z } from "zod";

/** What decides the answers of an `hf:` model. */
export interface Weights {
  /** The commit on huggingface.co, or a hash of a folder's files. */
  readonly revision: string;
  /** How options are scored. */
  readonly method: string;
  /** The precision that it runs in. */
  readonly dtype: string;
}

export const weightsSchema: z.ZodType<Weights> = z.object({
  revision: z.string().regex(/^\w+$/),
  method: z.string(),
  dtype: z.string(),
});

/** Why answers from these two cannot be in one run, if they cannot. */
export function weightsChange(was: Weights, is: Weights): string | undefined {
  if (was.revision !== is.revision) {
    return `its weights changed from ${was.revision.slice(0, 12)} to ${is.revision.slice(0, 12)}`;
  }
  if (was.dtype !== is.dtype) return `its precision changed from ${was.dtype} to ${is.dtype}`;
  return was.method === is.method ? undefined : `its scoring method changed from ${was.method} to ${is.method}`;
}
