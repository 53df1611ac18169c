import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { gzipSync } from "node:zlib";
import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { createTar } from "nanotar";
import { ROOT, VERSION } from "../evaluate/mod.ts";
import { badInput, readText } from "../input/mod.ts";
import { saveFile } from "./save.ts";
import config from "../../deno.json" with { type: "json" };

/** naveval is on no registry, so a project keeps its own copy, for the editor and for the workflow. */
const COPY = ".naveval";
const COPIED = ["agents", "lib", "scenes", "suites", "deno.json", "deno.lock", "mod.ts"];
const ARCHIVE_NAME = "naveval.tar.gz";
const ARCHIVE = `${COPY}/${ARCHIVE_NAME}`;
const WORKFLOWS = ".github/workflows";

/** naveval's own nightly workflow, set to run the project's agent and suite with the project's copy. */
function workflowText(agent: string): string {
  return readText(join(ROOT, WORKFLOWS, "eval.yml"))
    .replace(/^( +NAVEVAL: .*)$/m, `$1 --config ${COPY}/deno.json`)
    .replace(
      /^( +)- uses: denoland\/setup-deno/gm,
      `$1- name: Unpack naveval\n$1  run: tar -xzf ${ARCHIVE} -C ${COPY}\n$&`,
    )
    .replaceAll("typesafe_costmap", `./${agent}`)
    .replaceAll("apartment", "./my_suite.ts");
}

function starterFiles(agent: string): Map<string, string> {
  const starter = (name: string): [string, string] => {
    const folder = name.endsWith(".py") ? "lib/python/starter" : "lib/cli/starter";
    return [name, readText(join(ROOT, folder, name))];
  };
  const editorSettings = { links: [`./${COPY}`], imports: { zod: config.imports.zod }, exclude: [COPY, "runs"] };
  return new Map([
    starter(agent),
    ...agent.endsWith(".py") ? [starter("naveval_types.py")] : [],
    starter("my_suite.ts"),
    ["deno.json", `${JSON.stringify(editorSettings, null, 2)}\n`],
    [`${WORKFLOWS}/naveval.yml`, workflowText(agent)],
  ]);
}

function ignoreInGit(patterns: readonly string[]): void {
  const text = existsSync(".gitignore") ? readText(".gitignore") : "";
  const missing = patterns.filter((pattern) => !text.split(/\s+/).includes(pattern));
  if (missing.length === 0) return;
  saveFile(".gitignore", `${text}${/[^\n]$/.test(text) ? "\n" : ""}${missing.join("\n")}\n`);
  console.log(`Added ${missing.join(" and ")} to .gitignore`);
}

/** The files at or under a path in naveval, in a fixed order. */
function ownFiles(name: string): { name: string; data: Uint8Array }[] {
  const path = join(ROOT, name);
  if (!statSync(path).isDirectory()) return [{ name, data: readFileSync(path) }];
  return readdirSync(path).filter((entry) => !/^\.|^__pycache__$/.test(entry)).sort()
    .flatMap((entry) => ownFiles(`${name}/${entry}`));
}

function writeCopy(): void {
  const files = COPIED.flatMap(ownFiles);
  for (const name of COPIED) rmSync(join(COPY, name), { recursive: true, force: true });
  for (const { name, data } of files) saveFile(join(COPY, name), data);
  // With a fixed time, the same naveval gives the same bytes, and git sees no change.
  saveFile(ARCHIVE, gzipSync(createTar(files, { attrs: { mtime: 0 } })));
  // These rules outrank the project's own, which often hide archives and every folder called lib.
  saveFile(join(COPY, ".gitignore"), `*\n!.gitignore\n!${ARCHIVE_NAME}\n`);
  console.log(`Wrote ${COPY}, a copy of naveval ${VERSION} for the workflow and your editor`);
  console.log(`Commit it too: git takes only ${ARCHIVE} and its .gitignore`);
}

/**
 * `init` keeps any starter file that exists, and refreshes `.naveval`. Of that folder git takes only one archive, which
 * the workflow unpacks. In a fresh clone, `tar -xzf .naveval/naveval.tar.gz -C .naveval` gives your editor its types.
 * The workflow installs any `requirements.txt`.
 *
 * @reference The nightly workflow
 */
export function initCommand(): CommandUnknownOpts {
  return new Command("init")
    .description("Write a starter agent, a suite, editor types and a nightly workflow into this folder")
    .option("--python", "write the agent in Python")
    .action(({ python }) => {
      if (`${Deno.cwd()}${sep}`.startsWith(`${ROOT}${sep}`) || resolve(COPY) === ROOT) {
        throw badInput(new RangeError("Cannot start a project inside naveval itself: run init in your own folder"));
      }
      const agent = python ? "my_agent.py" : "my_agent.ts";
      for (const [path, text] of starterFiles(agent)) {
        const exists = existsSync(path);
        if (!exists) saveFile(path, text);
        console.log(exists ? `Kept your ${path}` : `Wrote ${path}`);
      }
      ignoreInGit(["runs/", ".env"]);
      writeCopy();
      console.log(`Next: naveval eval --agent ./${agent} --suite ./my_suite.ts`);
    });
}
