import type { ComponentChildren, VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import type { ArmSummary, Comparison, Summary } from "../../grade/mod.ts";
import { armSpec, isTwin, usesServer } from "../../model/mod.ts";
import { latencyText, sharesConditions } from "../../recording/mod.ts";
import { staticPageHtml } from "../page/html.ts";
import { subjectsOf, weaknesses } from "../tables/conclusions.ts";
import { controlMatches, HOLM_NOTE } from "../tables/controls.ts";
import { withoutEqualColumns } from "../tables/equal_columns.ts";
import { count, decimal, dollars, NO_VALUE, percent, points, signed, withInterval } from "../tables/format.ts";
import { boardNotes, isCeiling, kindOf, mainTable } from "../tables/leaderboard.ts";
import { measureTables } from "../tables/measures.ts";
import { isSearch, ranked } from "../tables/ranking.ts";
import { understandings } from "../tables/search_conclusions.ts";
import { matchSentence, requestedMatches } from "../tables/verdicts.ts";
import { armLabel, el, tableOf } from "../web/dom.ts";
import { intervalBar, scoreText } from "../web/leaderboard.ts";
import { notesOf, tableHeading, tableSection } from "../web/table_section.ts";
import { explained, meanings } from "../web/terms.ts";
import { repeatCommand } from "./repeat_command.ts";
import type { Entry, TaskBoard } from "./task_boards.ts";

/** The folder of a site that has a folder for each run. */
export const REPLAYS = "replays";

const TONES: Readonly<Record<string, string>> = { better: "good", worse: "bad" };

/** Why a row has no rank, if it has none. */
function roleOf(arm: ArmSummary): string | undefined {
  if (arm.blindOf) return "blind";
  if (isTwin(arm) || arm.twinAnswers) return "twin";
  if (arm.isBaseline) return isCeiling(arm) ? "ceiling" : "baseline";
  if (arm.isToldAnswer) return "told";
  return arm.scored < arm.planned ? "incomplete" : undefined;
}

/** An arm against its controls, and against the best baseline that is no ceiling and has no privilege over it. */
function comparisonsOf(summary: Summary, arm: ArmSummary): Comparison[] {
  if (!arm.isRequested) return [];
  const [best] = ranked(summary.arms).filter((other) =>
    roleOf(other) === "baseline" && (arm.isPrivileged || !other.isPrivileged)
  )
    .flatMap(({ name }) => arm.comparisons.filter(({ against }) => against === name));
  const controls = controlMatches(summary, arm).map(([, comparison]) => comparison);
  return [...new Set([...controls, ...best ? [best] : []])];
}

function verdictLine({ arms }: Summary, arm: ArmSummary, comparison: Comparison): VNode {
  const { against, verdict, verdictOn, spl, success } = comparison;
  const size = verdictOn === "spl"
    ? `SPL ${withInterval(spl, signed)}`
    : `success ${withInterval(success, points)} points`;
  const isBlindSelf = arms.some(({ name, blindOf }) => name === against && blindOf === arm.name);
  return el(
    "div.verdict",
    null,
    el(`span.badge.${TONES[verdict] ?? "none"}`, null, explained(verdict)),
    el("span", null, isBlindSelf ? "its blind self" : armLabel(against), el("div.note", null, size)),
  );
}

/** The score that ranks an arm, as a bar, and then the other. */
function scoreCells(
  { leadMetric, success, spl, cleanSuccess }: ArmSummary,
  colour: string,
  showsClean: boolean,
): ComponentChildren[] {
  const clean = showsClean && el("div.note", null, `${percent(cleanSuccess?.mean)} `, explained("clean success"));
  const [successText, splText] = [withInterval(success, percent), withInterval(spl, decimal)];
  return leadMetric === "spl"
    ? [intervalBar(spl, colour, splText), [scoreText(successText), clean]]
    : [[intervalBar(success, colour, successText), clean], scoreText(splText)];
}

/** What it takes to get the same scores: the code, the model's version and its weights. */
function versionsText({ run: { manifest }, arm }: Entry, { answeredBy }: ArmSummary): string {
  const { versions, gitRevision, weights = {}, options } = manifest;
  const revision = gitRevision ? ` (${gitRevision.replace(/(?<=^\w{8})\w+/, "")})` : "";
  const loaded = usesServer(arm) ? weights[armSpec(arm, options).model] : undefined;
  return [
    arm.name,
    `naveval ${versions.naveval}${revision}`,
    usesServer(arm) && answeredBy.length > 0 && `answered by ${answeredBy.join(", ")}`,
    loaded && `weights ${loaded.revision.slice(0, 12)} in ${loaded.dtype}`,
  ].filter(Boolean).join(" · ");
}

function armCell(arm: ArmSummary, entry: Entry): ComponentChildren {
  const command = repeatCommand(entry.run, entry.arm);
  return [
    el("a", { href: `${REPLAYS}/${entry.run.name}/report.html` }, armLabel(arm.name)),
    el("div.note", null, explained(kindOf(arm))),
    el(
      "details",
      null,
      el("summary.note", null, "Repeat it"),
      command ? el("pre.command", null, command) : el("p.note", null, "Its run was driven outside the simulator."),
      el("p.note", null, versionsText(entry, arm)),
    ),
  ];
}

function factsText({ summary, entries }: TaskBoard): string {
  const results = [...entries.values()].flatMap(({ episodes }) => episodes.map(({ result }) => result));
  const distinct = <T>(values: readonly T[]): T[] => [...new Set(values)];
  return [
    `${count(summary.cases, "case")} in ${count(summary.scenes, "scene")}`,
    distinct(results.flatMap(({ split }) => split ?? [])).join(" and "),
    count(distinct(results.map(({ seed }) => seed)).length, "seed"),
    ...distinct(results.flatMap(({ robot }) => robot ? `robot ${robot}` : [])),
    ...distinct(results.flatMap(({ latency }) => latency ? `latency ${latencyText(latency)}` : [])),
    ...distinct(results.flatMap(({ instruction }) => instruction ? `instruction “${instruction}”` : [])),
  ].filter(Boolean).join(" · ");
}

function taskSection(board: TaskBoard): ComponentChildren {
  const { task, summary, results, entries } = board;
  const arms = ranked(summary.arms);
  const contenders = arms.filter((arm) => roleOf(arm) === undefined);
  const rankOf = (arm: ArmSummary): number =>
    1 + contenders.filter((other) => sharesConditions(arm, other))
      .findIndex(({ success, spl }) => success?.mean === arm.success?.mean && spl?.mean === arm.spl?.mean);
  const facts = withoutEqualColumns({
    title: task,
    header: ["arm", "scored", "cost", "date"],
    rows: arms.map((arm) => [
      arm.name,
      `${arm.scored}/${arm.planned}`,
      usesServer(arm) ? dollars(arm.costUsd) : NO_VALUE,
      entries.get(arm.name)!.run.manifest.createdAt.slice(0, 10),
    ]),
  });
  const table = mainTable(summary);
  const showsClean = withoutEqualColumns(table).header.includes("clean success");
  const rows = arms.map((arm, i) => {
    const entry = entries.get(arm.name)!;
    const role = roleOf(arm);
    const colour = role ? "var(--faint)" : "var(--link)";
    const verdicts = comparisonsOf(summary, arm).map((comparison) => verdictLine(summary, arm, comparison));
    return [
      role ? el("span.badge.none", null, role) : el("b", null, rankOf(arm)),
      armCell(arm, entry),
      ...scoreCells(arm, colour, showsClean),
      verdicts.length > 0 ? verdicts : undefined,
      ...facts.rows[i].slice(1),
    ];
  });
  const scores = isSearch(arms) ? ["SPL [95%]", "success [95%]"] : ["success [95%]", "SPL [95%]"];
  const header = ["rank", "arm", ...scores, "against", ...facts.header.slice(1)];
  const requested = arms.filter(({ isRequested }) => isRequested);
  const paragraphs = (sentences: readonly string[]): VNode[] => sentences.map((one) => el("p", null, explained(one)));
  const matches = paragraphs(requestedMatches(summary).map((match) => matchSentence(match, summary)));
  const isSwept = contenders.some((arm) => !sharesConditions(arm, contenders[0]));
  const notes = [
    ...facts.notes ?? [],
    ...isSwept ? ["Each latency and robot has ranks of its own."] : [],
    ...requested.length > 1 ? [HOLM_NOTE] : [],
    ...boardNotes(summary),
  ];
  return [
    el(
      "section",
      null,
      tableHeading(task, table),
      el("p.note", null, factsText(board)),
      tableOf(header.map(explained), rows, "ranking", header),
      paragraphs([...weaknesses(summary, subjectsOf(summary), results), ...understandings(summary, requested)]),
      matches.length > 1 ? el("details", null, el("summary", null, "Head to head"), matches) : matches,
      notesOf(notes),
    ),
    measureTables(summary, `${task}: measures`).map(tableSection),
  ];
}

/** The front page of a site. */
export function indexHtml(boards: readonly TaskBoard[]): string {
  const title = "naveval leaderboard";
  const page = el(
    "main",
    null,
    el("h1", null, title),
    el(
      "p",
      null,
      "In each table, the runs have the same cases and conditions. Grey rows have no rank: a baseline uses no model, ",
      "a blind arm is a model without its evidence, and a ceiling knows what a model has to work out. ",
      "SPL is success weighted by the shortness of the path. Each name leads to its replays.",
    ),
    boards.map(taskSection),
    meanings(),
  );
  return staticPageHtml(title, renderToString(page));
}
