import { Option } from "@commander-js/extra-typings";
import { collectList } from "../evaluate/mod.ts";

export function labelOption(): Option<"--label <arm=text>", undefined, undefined, string[]> {
  return new Option("--label <arm=text>", "an arm's printed name in charts and tables; can be repeated")
    .argParser(collectList);
}
