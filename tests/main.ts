// Runs the tests in a few processes. Each imports many test files, and so loads and warms up the library once. They are
// processes, and not `deno test --parallel`'s threads, because `cli()` changes the folder and the variables of its own.
//
//   deno task test [PATH...] [--junit FOLDER]
import { spawnSync } from "node:child_process";
import { delimiter, join, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { ROOT, tempFile, walk } from "./support/files.ts";

const SLOW = join(ROOT, "tests/slow");
const SUMMARY = /^(?:ok|FAILED) \| (\d+) passed.*? \| (\d+) failed(?:.*? \| (\d+) ignored)?.*$/m;

const { values: { slow, junit }, positionals } = parseArgs({
  options: { slow: { type: "boolean", default: false }, junit: { type: "string" } },
  allowPositionals: true,
});
const isNamed = (file) => positionals.length === 0 || positionals.some((path) => file.startsWith(resolve(path)));
const files = [...walk(join(ROOT, "tests"))].sort()
  .filter((file) => file.endsWith("_test.ts") && file.startsWith(SLOW + sep) === slow && isNamed(file));

/** Rough seconds of the files that take far more than the usual two, so that the processes end together. */
const SECONDS = {
  "slow/guides": 90,
  "slow/init": 40,
  "slow/weights": 30,
  "slow/gym": 55,
  "slow/live/controls": 25,
  "slow/report/page": 20,
  "cli/permissions": 12,
  "grade/coverage": 10,
  "explain/explain": 20,
  "agent_host/process_agent": 18,
  "agent_host/watched_thread": 18,
  "task/user_task": 18,
  "world/ros_stops": 16,
  "cli/resume": 15,
  "model/hf/lifecycle": 12,
  "world/lcm": 12,
  "world/ros": 12,
  "world/ros_faults": 12,
  "agent_host/child_processes": 10,
  "agent_host/memory": 10,
  "evaluate/workers": 10,
  "model/faults": 10,
};
const secondsOf = (file) => Object.entries(SECONDS).find(([name]) => file.endsWith(`/${name}_test.ts`))?.[1] ?? 2;

/** A version manager's `python3` is a script, which takes longer to start than most tests take. */
function pathWithPython() {
  const { stdout } = spawnSync("python3", ["-c", "import os, sys; print(os.path.dirname(sys.executable))"]);
  return [`${stdout ?? ""}`.trim(), Deno.env.get("PATH")].filter(Boolean).join(delimiter);
}

const env = { NO_COLOR: "1", PATH: pathWithPython() };

/** More than there are cores, as many tests wait on a clock. */
const jobs = Math.min(files.length, Number(Deno.env.get("DENO_JOBS") ?? (slow ? 2 : 4)));
const shares = Array.from({ length: jobs }, () => ({ files: [], seconds: 0 }));
for (const file of files.toSorted((a, b) => secondsOf(b) - secondsOf(a))) {
  const lightest = shares.reduce((one, other) => other.seconds < one.seconds ? other : one);
  lightest.files.push(file);
  lightest.seconds += secondsOf(file);
}

async function runShare(share, job) {
  const own = [join(ROOT, "tests/support/in_process.ts"), ...share.files];
  const entry = tempFile("share_test.js", own.map((file) => `await import("${pathToFileURL(file)}");`).join("\n"));
  const report = junit ? ["--junit-path", join(junit, `${job}.xml`)] : [];
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["test", "-q", "-P=test", "--no-check", "--config", join(ROOT, "deno.json"), ...report, entry],
    cwd: ROOT,
    env,
  }).output();
  const text = new TextDecoder().decode(stdout);
  console.log(text.replace(SUMMARY, "").replace(/^running .*\n/m, "").trimEnd());
  if (!success) console.error(new TextDecoder().decode(stderr));
  const [passed, failed, ignored] = [1, 2, 3].map((group) => Number(text.match(SUMMARY)?.[group] ?? 0));
  return { passed, failed: success && passed > 0 ? failed : Math.max(failed, 1), ignored };
}

const outcomes = await Promise.all(shares.map(runShare));
const total = (name) => outcomes.reduce((sum, outcome) => sum + outcome[name], 0);
const isOk = total("failed") === 0 && total("passed") > 0;
const counts = ["passed", "failed", "ignored"].map((name) => `${total(name)} ${name}`);
console.log(`\n${[isOk ? "ok" : "FAILED", ...counts].join(" | ")} (${Math.round(performance.now() / 1000)}s)`);
Deno.exitCode = isOk ? 0 : 1;
