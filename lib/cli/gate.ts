import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { gateOffences } from "../evaluate/mod.ts";
import { oneLine } from "../report/mod.ts";
import { EXIT } from "./exit.ts";

export function gateCommand(): CommandUnknownOpts {
  return new Command("gate")
    .description("Check that your edits changed only what the model is told and asked, and not how it is graded")
    .requiredOption("--base <rev>", "the git revision to compare the checkout with")
    .action(async ({ base }) => {
      const offences = await gateOffences(base);
      console.log(
        offences.map(oneLine).join("\n") || `The gate holds: only states, questions and twins differ from ${base}`,
      );
      if (offences.length > 0) Deno.exitCode = EXIT.notMet;
    });
}
