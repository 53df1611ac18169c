import { Command } from "@commander-js/extra-typings";
import { drawCommand } from "./draw.ts";
import { importCommand } from "./import.ts";

export const sceneCommand = new Command("scene").description("Make and see scenes")
  .addCommand(importCommand).addCommand(drawCommand);
