import { existsSync, readdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { gradeEpisode, gradesOf, type Result } from "../grade/mod.ts";
import { badInput, quote, reasonOf, refuse } from "../input/mod.ts";
import { byScene, isWithin, RunFolder } from "../recording/mod.ts";
import { packReplays, parseLabels, replayBatches } from "../report/mod.ts";
import { type Packer, reportHtml } from "../report/page/report_html.ts";
import type { SiteRun } from "../report/site/comparable.ts";
import { indexHtml, REPLAYS } from "../report/site/index_html.ts";
import { taskBoards } from "../report/site/task_boards.ts";
import type { Labels } from "../report/tables/names.ts";
import { slug, uniqueNames } from "../scene/mod.ts";
import { keyVariablesOf } from "./options/models.ts";
import { holdsKnownKey } from "./secrets.ts";

/** Marks a folder as a site, whose page and replays may be replaced. */
const MARK = ".naveval-site";

type OpenRun = SiteRun & { readonly folder: RunFolder };

function checkFolder(out: string, folders: readonly RunFolder[]): void {
  const action = `write a site to ${quote(out)}`;
  if (out === "") refuse(action, "it must be a folder: it has no name");
  if (!existsSync(out)) return;
  if (!statSync(out).isDirectory()) refuse(action, "it must be a folder: it is a file");
  const names = readdirSync(out);
  if (names.length > 0 && !names.includes(MARK)) {
    refuse(action, `it must be new, empty or a site that report wrote: it holds ${quote(names[0])}`);
  }
  const inside = folders.find(({ path }) => isWithin(join(realpathSync(out), REPLAYS), realpathSync(path)));
  if (inside) refuse(action, `that would remove the run ${quote(inside.path)}`);
}

function markAsSite(out: string): void {
  try {
    Deno.mkdirSync(out, { recursive: true });
    Deno.writeTextFileSync(join(out, MARK), "");
  } catch (error) {
    throw badInput(new RangeError(`Cannot write a site to ${quote(out)}: ${reasonOf(error)}`));
  }
}

function gradeAll(folders: readonly RunFolder[]): OpenRun[] {
  const unique = uniqueNames();
  return folders.map((folder) => {
    const { manifest, path } = folder;
    if (manifest.episodes.length === 0) refuse(`rank ${quote(path)}`, "it has no episode");
    const name = unique(slug(basename(path), "run"));
    const graded = new Map(byScene(manifest.episodes).flat().map((key) => [key, gradeEpisode(folder, key)]));
    return { name, folder, manifest, episodes: manifest.episodes.map((key) => graded.get(key)!) };
  });
}

/** A report loads the pictures that it has no room for. */
function copyPictures(folder: RunFolder, result: Result, to: string): void {
  const { path } = folder.episode(result);
  if (!existsSync(path)) return;
  for (const { name, isFile } of Deno.readDirSync(path)) {
    if (!isFile || !name.endsWith(".png")) continue;
    Deno.mkdirSync(join(to, result.episode), { recursive: true });
    Deno.copyFileSync(join(path, name), join(to, result.episode, name));
  }
}

/** The report is made afresh, since the one in a run folder may be stale, or anything at all if the run was sent. */
async function writeReplays({ folder, manifest, episodes }: OpenRun, to: string, labels: Labels): Promise<void> {
  Deno.mkdirSync(to, { recursive: true });
  const packer: Packer = (orders) => {
    for (const result of orders.flatMap(({ results }) => results)) copyPictures(folder, result, to);
    return Promise.resolve(replayBatches(orders).flatMap((batch) => packReplays(folder, batch)));
  };
  const html = await reportHtml(folder, gradesOf(manifest, episodes), packer, { labels, isPublished: true });
  Deno.writeTextFileSync(join(to, "report.html"), html);
}

/**
 * `report --out` writes one leaderboard of some runs as a static site, and changes no run. The folder must be new,
 * empty or an earlier site, in which only `index.html` and `replays/` are replaced. The runs are graded as one, so
 * verdicts are corrected for all their models.
 *
 * Runs that share a task must have the same cases, scenes, seeds, robot, camera, latency, instructions, margin and task
 * file. Each latency or robot of a sweep has its own ranks. Baselines, ceilings, blind arms, twins, and arms that are
 * told the answer or have unscored episodes get no rank. In a row's command, `$BASE_URL` stands for a server's address,
 * and `$AGENT_COMMAND` for an `exec:` agent.
 *
 * @reference Analysis
 */
export async function writeSite(
  dirs: readonly string[],
  out: string,
  typedLabels: readonly string[] = [],
): Promise<string> {
  const opened = dirs.map((dir) => RunFolder.open(dir));
  const folders = [...new Map(opened.map((folder) => [realpathSync(folder.path), folder])).values()];
  checkFolder(out, folders);
  const arms = new Map(folders.flatMap(({ manifest }) => manifest.arms).map((arm) => [arm.name, arm]));
  const labels = parseLabels(typedLabels, [...arms.values()]);
  const runs = gradeAll(folders);
  const html = indexHtml(taskBoards(runs, labels));
  if (holdsKnownKey(html, runs.flatMap(({ manifest }) => keyVariablesOf(manifest.options)))) {
    refuse(`write a site to ${quote(out)}`, "it would show a key: one is in an option, an instruction or a label");
  }
  const page = join(out, "index.html");
  markAsSite(out);
  for (const own of [page, join(out, REPLAYS)]) rmSync(own, { recursive: true, force: true });
  for (const run of runs) await writeReplays(run, join(out, REPLAYS, run.name), labels);
  Deno.writeTextFileSync(page, html);
  return page;
}
