// Runs the tests in a few processes. Each imports many test files, and so loads and warms up the library once. They are
// processes, and not `deno test --parallel`'s threads, because `cli()` changes the folder and the variables of its own.
//
//   deno task test [PATH...] [--junit FOLDER]
import { join, resolve, sep } from "node:path";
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

/** More than there are cores, as many tests wait on a clock. */
const jobs = Number(Deno.env.get("DENO_JOBS") ?? (slow ? 2 : 4));

async function runShare(job) {
  const own = [join(ROOT, "tests/support/in_process.ts"), ...files.filter((_, index) => index % jobs === job)];
  const entry = tempFile("share_test.js", own.map((file) => `await import("${pathToFileURL(file)}");`).join("\n"));
  const report = junit ? ["--junit-path", join(junit, `${job}.xml`)] : [];
  const { success, stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["test", "-q", "-P=test", "--no-check", "--config", join(ROOT, "deno.json"), ...report, entry],
    cwd: ROOT,
    env: { NO_COLOR: "1" },
    stderr: "inherit",
  }).output();
  const text = new TextDecoder().decode(stdout);
  console.log(text.replace(SUMMARY, "").replace(/^running .*\n/m, "").trimEnd());
  const [passed, failed, ignored] = [1, 2, 3].map((group) => Number(text.match(SUMMARY)?.[group] ?? 0));
  return { passed, failed: success && passed > 0 ? failed : Math.max(failed, 1), ignored };
}

const shares = await Promise.all(Array.from({ length: Math.min(jobs, files.length) }, (_, job) => runShare(job)));
const total = (name) => shares.reduce((sum, share) => sum + share[name], 0);
const isOk = total("failed") === 0 && total("passed") > 0;
const counts = ["passed", "failed", "ignored"].map((name) => `${total(name)} ${name}`);
console.log(`\n${[isOk ? "ok" : "FAILED", ...counts].join(" | ")} (${Math.round(performance.now() / 1000)}s)`);
Deno.exitCode = isOk ? 0 : 1;
