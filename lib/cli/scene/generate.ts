import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { CASES_PER_HOME, generateHome } from "../../generators/mod.ts";
import { count } from "../../report/mod.ts";
import { sceneText } from "../../scene/mod.ts";
import { wholeFrom } from "../flags.ts";
import { saveFile } from "../save.ts";
import { outOption } from "./files.ts";

export function generateCommand(): CommandUnknownOpts {
  return new Command("generate")
    .description("Make a furnished home with cases")
    .addOption(outOption("scene JSON"))
    .option("--seed <s>", "the same seed gives the same home", wholeFrom(0), 0)
    .option("--count <n>", "how many cases the home gets, up to 1000", wholeFrom(0, 1000), CASES_PER_HOME)
    .action(({ out, seed, count: cases }) => {
      const home = generateHome(seed, cases);
      saveFile(out, sceneText(home), { isAtomic: true });
      const rooms = home.rooms!.map(({ label }) => label).join(", ");
      console.log(`Rooms: ${rooms}\nWrote ${out}, with ${count(home.cases.length, "case")}`);
    });
}
