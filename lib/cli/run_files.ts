import { Option } from "@commander-js/extra-typings";
import { collectList } from "../evaluate/mod.ts";

export function agentFileOption(): Option<"--agent <file>", undefined, undefined, string[]> {
  return new Option("--agent <file>", "where an agent's file is now, or the run's copy if you trust it")
    .argParser(collectList);
}

export function taskFileOption(): Option<"--task <file>", undefined, undefined, string[]> {
  return new Option("--task <file>", "where the file of the run's task is now").argParser(collectList);
}
