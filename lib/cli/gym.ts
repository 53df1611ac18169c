import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { badInput } from "../input/mod.ts";
import { setActivity } from "./watchdog.ts";

export function gymCommand(): CommandUnknownOpts {
  return new Command("gym")
    .description("Serve the simulator to the Gymnasium environment, which starts this command itself")
    .action(async () => {
      if (Deno.stdin.isTerminal()) {
        throw badInput(new RangeError('Cannot serve a terminal: call gymnasium.make("naveval/Navigate-v0") in Python'));
      }
      setActivity(null);
      const { serve } = await import("../gym/mod.ts");
      await serve();
    });
}
