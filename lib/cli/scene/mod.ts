/** The `scene` command, which imports, generates and draws scenes. */

import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { casesCommand } from "./cases.ts";
import { drawCommand } from "./draw.ts";
import { generateCommand } from "./generate.ts";
import { importCommand } from "./import.ts";

export function sceneCommand(): CommandUnknownOpts {
  return new Command("scene").description("Import, generate and draw scenes, and add cases to them")
    .addCommand(importCommand()).addCommand(casesCommand()).addCommand(generateCommand()).addCommand(drawCommand());
}
