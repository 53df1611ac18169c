import { parse } from "yaml";
import { exec } from "./checkout.ts";
import { readText } from "./files.ts";

/** Gives a way to run the shell steps of a workflow in a folder, with no key set. */
export function workflowSteps(file, cwd) {
  const { env: { NAVEVAL }, jobs } = parse(readText(file));
  return (job, name, env) =>
    exec(cwd, "bash", ["-ec", jobs[job].steps.find((one) => one.name === name).run], {
      NAVEVAL: NAVEVAL.replace("deno", Deno.execPath()),
      GITHUB_OUTPUT: "output",
      GITHUB_STEP_SUMMARY: "summary",
      TYPESAFE_API_KEY: "",
      TYPESAFE_BASE_URL: "",
      ...env,
    });
}
