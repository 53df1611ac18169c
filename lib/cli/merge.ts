import { Command } from "@commander-js/extra-typings";
import { merge } from "../evaluate/mod.ts";
import { count } from "../report/mod.ts";
import { checkSuccess, minSuccessOption } from "./min_success.ts";
import { jsonOption, show, verboseOption } from "./show.ts";

export const mergeCommand = new Command("merge")
  .description("Join the parts of a run that was split with --shard")
  .argument("<run...>", "the shards' run folders, in any order")
  .requiredOption("--out <dir>", "a new or empty folder")
  .addOption(minSuccessOption())
  .addOption(verboseOption())
  .addOption(jsonOption())
  .action(async (runs, { out, minSuccess, ...flags }) => {
    const { missing, ...evaluation } = await merge(runs, out);
    const names = missing.map((shard) => `${shard.index}/${shard.count}`).join(", ");
    if (missing.length > 0) console.error(`Missing ${count(missing.length, "shard")}: ${names}`);
    show(evaluation, flags);
    checkSuccess(evaluation, minSuccess);
  });
