import { type ComponentChildren, h, type VNode } from "preact";
import { causeText } from "../tables/format.ts";
import { CaseGrid } from "./case_grid.ts";
import { armKey, armLabel, el, incompleteBanner, tableOf } from "./dom.ts";
import { leaderboard } from "./leaderboard.ts";
import { Preview } from "./preview.ts";
import type { ExplanationView, ReportIndex } from "./report_types.ts";
import { episodeLink, firstLink } from "./routes.ts";
import { sweepCharts } from "./sweep_chart.ts";
import { tableHeading, tableSection } from "./table_section.ts";
import { explained } from "./terms.ts";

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
  const title = "Causes of failure";
  const counts = causes.flatMap((own, i) =>
    own.map(([cause, times]) => [looks[i].label, causeText(cause, driftsM[i]), String(times)])
  );
  return rows.length === 0 ? undefined : el(
    "section",
    null,
    tableHeading(title, { title, header: ["arm", "cause", "episodes"], rows: counts }),
    tableOf(["arm", "each links to an example"], rows, "causes"),
  );
}

function explanationSection(
  { arms, looks }: ReportIndex,
  { arm, gap, findings, closing, leads, curve }: ExplanationView,
): VNode {
  const linked = (items: ExplanationView["findings"], link: string): VNode =>
    el(
      "ol",
      null,
      items.map(({ text, example }) =>
        el("li", null, el("p", null, text, " ", el("a", { href: episodeLink(example) }, link)))
      ),
    );
  return el(
    "section.explanation",
    null,
    el("h2", null, "Where ", armLabel(looks[arms.indexOf(arm)].label), " goes wrong"),
    el("p", null, explained(gap)),
    linked(findings, "See an example"),
    closing.map((sentence) => el("p", null, sentence)),
    leads && [el("p", null, leads.advice), linked(leads.episodes, "Replay it")],
    sweepCharts(curve),
  );
}

interface Tab {
  /** What follows "#/" in its address. */
  readonly path: string;
  readonly name: string;
  readonly isEmpty?: boolean;
  readonly content: () => ComponentChildren;
}

function tabsOf(index: ReportIndex): Tab[] {
  const { preview, explanations, sweeps, isSearch, tables, omissions } = index;
  const scores = isSearch ? "SPL and success" : "Success and SPL";
  const ofTables = (path: keyof typeof tables, name: string): Tab => ({
    path,
    name,
    isEmpty: tables[path].length === 0,
    content: () => tables[path].map(tableSection),
  });
  const tabs: Tab[] = [
    {
      path: "",
      name: "Summary",
      content: () => [
        el("div.conclusions", null, index.conclusions.map((sentence) => el("p", null, explained(sentence)))),
        el("div.front", null, leaderboard(index), preview && h(Preview, { index, route: preview })),
      ],
    },
    {
      path: "failures",
      name: "Failures",
      isEmpty: explanations.length === 0 && index.causes.flat().length === 0,
      content: () => [explanations.map((view) => explanationSection(index, view)), causes(index)],
    },
    {
      path: "charts",
      name: "Charts",
      isEmpty: sweeps.length === 0,
      content: () =>
        sweeps.map((sweep) =>
          el(
            "section",
            null,
            el("h2", null, explained(`${scores} against ${sweep.setting}`)),
            sweepCharts(sweep, isSearch),
          )
        ),
    },
    ofTables("measures", "Measures"),
    ofTables("tags", "Kinds of case"),
    ofTables("comparisons", "Comparisons"),
    {
      path: "cases",
      name: "Every case",
      content: () => [
        omissions.length > 0 &&
        el("p.warning", null, `To keep this page small: ${omissions.join(" ")} The run folder has everything.`),
        h(CaseGrid, { index }),
      ],
    },
    ofTables("details", "Details"),
  ];
  return tabs.filter(({ isEmpty }) => !isEmpty);
}

/** The answer on one screen, with the rest in tabs. */
export function Overview({ index }: { index: ReportIndex }): VNode {
  const tabs = tabsOf(index);
  const [address, filter] = location.hash.slice(2).split("?");
  const shown = tabs.find(({ path }) => path === (filter ? "cases" : address)) ?? tabs[0];
  const links = tabs.map((tab) =>
    el("a", { href: `#/${tab.path}`, "aria-current": tab === shown && "page" }, tab.name)
  );
  return el(
    "main",
    null,
    index.incomplete && incompleteBanner(index.incomplete),
    el("nav.tabs", null, links),
    shown.content(),
  );
}
