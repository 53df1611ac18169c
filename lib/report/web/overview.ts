import { h, type VNode } from "preact";
import type { Estimate } from "../../grade/mod.ts";
import { causeText, decimal, NO_VALUE, percent, withInterval } from "../tables/format.ts";
import { CaseGrid } from "./case_grid.ts";
import { armKey, armLabel, el, incompleteBanner, notesOf, tableOf, tableSection } from "./dom.ts";
import type { ArmLook } from "./plan_types.ts";
import type { BoardView, Breakdown, ExplanationView, ReportIndex } from "./report_types.ts";
import { episodeLink, firstLink } from "./routes.ts";
import { sweepCharts } from "./sweep_chart.ts";

export function intervalBar(estimate: Estimate | null, colour: string, show: (value: number) => string): VNode {
  const { mean = 0, low, high } = estimate ?? {};
  const span = `left:${100 * (low ?? mean)}%;right:${100 - 100 * (high ?? mean)}%`;
  const marks = estimate &&
    [
      el("i.span", { style: `${span};background:${colour}` }),
      el("i.mean", { style: `left:${100 * mean}%;background:${colour}` }),
    ];
  return el("div.interval", null, el("div.track", null, marks), el("span", null, withInterval(estimate, show)));
}

function leaderboard(index: ReportIndex, { title, isSearch, arms, notes }: BoardView, isWholeRun: boolean): VNode {
  const rows = arms.map(({ name, kind, success, cleanSuccess, spl, contacts, counts, notRun }) => {
    const armIndex = index.arms.indexOf(name);
    const look = index.looks[armIndex];
    const { colour } = look;
    const failures = index.causes[armIndex].reduce((sum, [, times]) => sum + times, 0);
    const href = firstLink(index.cases, name, armIndex, ([, , cause]) => cause !== null);
    const scores = [intervalBar(success, colour, percent), intervalBar(spl, colour, decimal)];
    return [
      [armKey(look), el("div.note", null, look.label === name ? kind : [armLabel(name), `: ${kind}`])],
      ...isSearch ? scores.toReversed() : scores,
      [
        withInterval(cleanSuccess, percent),
        typeof contacts === "number" && el("div.note", null, `${decimal(contacts, 1)} contacts`),
      ],
      [
        counts.join(" / "),
        notRun > 0 && el("div.note", null, notRun === counts[0] ? "not started" : `${notRun} not run`),
      ],
      isWholeRun && href ? el("a", { href }, `${failures} failed`) : "",
    ];
  });
  const [first, second] = isSearch ? ["SPL", "success"] : ["success", "SPL"];
  const header = ["arm", `${first}, with 95% interval`, second, "clean success", "planned / scored / errored", ""];
  return el(
    "section",
    null,
    el("h2", null, title),
    tableOf(header, rows, isSearch ? "board.spl-first" : "board"),
    notesOf(notes),
    isWholeRun && index.conclusions.map((sentence) => el("p", null, sentence)),
  );
}

function causes({ arms, looks, causes, driftsM, cases }: ReportIndex): VNode | undefined {
  const most = Math.max(...causes.flat().map(([, times]) => times));
  const rows = arms.flatMap((arm, i) =>
    causes[i].length === 0 ? [] : [[
      armKey(looks[i]),
      causes[i].map(([cause, times]) =>
        el(
          "a.cause",
          { href: firstLink(cases, arm, i, (mark) => mark[2] === cause) },
          el("span", null, causeText(cause, driftsM[i])),
          el(
            "span",
            null,
            el("i", { style: `width:${80 * times / most}%;background:${looks[i].colour}` }),
            ` ${times}`,
          ),
        )
      ),
    ]]
  );
  return rows.length === 0 ? undefined : el(
    "section",
    null,
    el("h2", null, "Causes of failure"),
    tableOf(["arm", "each links to an example"], rows, "causes"),
  );
}

function breakdown(looks: readonly ArmLook[], { title, metric, bins, counts }: Breakdown): VNode {
  const show = metric === "spl" ? decimal : percent;
  const used = bins.flatMap((_, bin) => counts.some((row) => row[bin][1] > 0) ? [bin] : []);
  const rows = looks.map((look, i) => [
    armKey(look),
    ...used.map((bin) => {
      const [total, scored] = counts[i][bin];
      const bar = el("i.span", { style: `left:0;width:${100 * total / scored}%;background:${look.colour}` });
      return scored === 0
        ? NO_VALUE
        : [el("div.track", null, bar), `${show(total / scored)} `, el("span.note", null, `of ${scored}`)];
    }),
  ]);
  return el(
    "section",
    null,
    el("h2", null, title),
    tableOf(["arm", ...used.map((bin) => bins[bin])], rows, "bins.cards", ["", ...used.map((bin) => bins[bin])]),
  );
}

function explanationSection({ arm, gap, findings, closing, curve }: ExplanationView): VNode {
  return el(
    "section.explanation",
    null,
    el("h2", null, "Where ", armLabel(arm), " goes wrong"),
    el("p", null, gap),
    el(
      "ol",
      null,
      findings.map(({ text, example }) =>
        el("li", null, el("p", null, text, " ", el("a", { href: episodeLink(example) }, "See an example")))
      ),
    ),
    closing.map((sentence) => el("p", null, sentence)),
    sweepCharts(curve),
  );
}

export function Overview({ index }: { index: ReportIndex }): VNode {
  const { isSearch } = index.boards[0];
  const scores = isSearch ? "SPL and success" : "Success and SPL";
  return el(
    "main",
    null,
    index.incomplete && incompleteBanner(index.incomplete),
    index.omissions.length > 0 &&
      el("p.warning", null, `To keep this page small: ${index.omissions.join(" ")} The run folder has everything.`),
    index.boards.map((board, i) => leaderboard(index, board, i === 0)),
    index.measures.map(tableSection),
    index.explanations.map(explanationSection),
    index.sweeps.map((sweep) =>
      el("section", null, el("h2", null, `${scores} against ${sweep.setting}`), sweepCharts(sweep, isSearch))
    ),
    causes(index),
    el("div.pair", null, index.breakdowns.map((one) => breakdown(index.looks, one))),
    h(CaseGrid, { index }),
    index.tables.map(tableSection),
  );
}
