import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { merge } from "../evaluate/mod.ts";
import { measureNamesOf } from "../grade/mod.ts";
import { RunFolder } from "../recording/mod.ts";
import { count } from "../report/mod.ts";
import { checkBounds, readBounds, withBoundFlags } from "./bounds.ts";
import { jsonOption, show, verboseOption } from "./show.ts";

export function mergeCommand(): CommandUnknownOpts {
  const base = new Command("merge")
    .description("Join the parts of a run that was split with --shard")
    .argument("<run...>", "the shards' run folders, in any order")
    .requiredOption("--out <dir>", "a new or empty folder");

  return withBoundFlags(base)
    .addOption(verboseOption())
    .addOption(jsonOption())
    .action(async (runs, { out, ...flags }) => {
      const bounds = await readBounds(flags, () => measureNamesOf(RunFolder.open(runs[0]).manifest));
      const { missing, ...evaluation } = await merge(runs, out);
      const names = missing.map((shard) => `${shard.index}/${shard.count}`).join(", ");
      if (missing.length > 0) console.error(`Missing ${count(missing.length, "shard")}: ${names}`);
      show(evaluation, flags);
      checkBounds(evaluation, bounds);
    });
}
