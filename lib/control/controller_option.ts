import { z } from "zod";

/** How an agent acts on its answers. */
export interface ControllerOptions {
  /** `upstream` acts on every answer at once, as dimos does. */
  readonly controller: "robust" | "upstream";
}

/** The option of the agents whose original controller trusts every answer. */
export const controllerOption: z.ZodDefault<z.ZodType<ControllerOptions["controller"]>> = z.enum(["robust", "upstream"])
  .default("robust")
  .describe("`upstream` acts on every answer at once, as dimos does, however late it comes");
