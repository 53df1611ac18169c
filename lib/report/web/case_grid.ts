import { type ComponentChildren, h, type VNode } from "preact";
import { useState } from "preact/hooks";
import { causeText, count, decimal } from "../tables/format.ts";
import type { Table } from "../tables/table.ts";
import { armLabel, el, inputValue, tableOf } from "./dom.ts";
import type { CaseRow, Mark, ReportIndex } from "./report_types.ts";
import { episodeLink } from "./routes.ts";
import { tableHeading } from "./table_section.ts";
import { explained } from "./terms.ts";

interface Filter {
  readonly text: string;
  /** The arm whose failures to show; -1 for all cases. */
  readonly failing: number;
  /** -2 is the run's order, -1 the route's length, and the rest are arms. */
  readonly column: number;
  readonly isDescending: boolean;
  readonly shown: number;
}

const PAGE_ROWS = 100;
const MAX_MARKS = 20;
const STYLES: Readonly<Record<string, { readonly tone: string; readonly sign: string }>> = {
  arrived: { tone: "good", sign: "✓" },
  failed: { tone: "bad", sign: "✕" },
  error: { tone: "none", sign: "?" },
  not_run: { tone: "none", sign: "·" },
};

const NO_FILTER: Filter = { text: "", failing: -1, column: -2, isDescending: false, shown: PAGE_ROWS };

/** The filter is kept in the address, so that a reload, Back and a shared link all have it. */
function filterIn(hash: string, arms: readonly string[]): Filter {
  const query = new URLSearchParams(hash.split("?")[1]);
  const column = ["case", "route", ...arms].indexOf(query.get("sort") ?? "");
  return {
    text: query.get("filter") ?? "",
    failing: arms.indexOf(query.get("failed") ?? ""),
    column: Math.max(0, column) - 2,
    isDescending: query.has("descending"),
    shown: Number(query.get("rows")) || PAGE_ROWS,
  };
}

function filterLink({ text, failing, column, isDescending, shown }: Filter, arms: readonly string[]): string {
  const query = new URLSearchParams(
    Object.entries({
      filter: text,
      failed: arms[failing] ?? "",
      sort: column === NO_FILTER.column ? "" : arms[column] ?? "route",
      descending: isDescending ? "1" : "",
      rows: shown === NO_FILTER.shown ? "" : String(shown),
    }).filter(([, value]) => value !== ""),
  );
  return query.size > 0 ? `#/cases?${query}` : "#/cases";
}

export function markText([, outcome, cause]: Mark): string {
  return `${outcome.replace("_", " ")}${cause ? `: ${causeText(cause)}` : ""}`;
}

function styleOf([, outcome]: Mark): { readonly tone: string; readonly sign: string } {
  return STYLES[outcome] ?? STYLES.failed;
}

/** With many seeds, a cell counts each kind of mark, and opens to show them all. */
function cell(row: CaseRow, arm: string, label: string, marks: readonly Mark[]): VNode[] | VNode {
  const links = (): VNode[] =>
    marks.map((mark) => {
      const [seed, outcome, , spl] = mark;
      const { tone, sign } = styleOf(mark);
      const title = `${label}, ${row.id}, seed ${seed}: ${markText(mark)}`;
      const showsSpl = outcome === "arrived" && spl !== undefined;
      return el(`a.mark.${tone}.${showsSpl ? "spl" : ""}`, {
        style: showsSpl ? `--spl:${spl}` : undefined,
        href: episodeLink({ arm, scene: row.scene, id: row.id, seed }),
        title,
        "aria-label": showsSpl ? `${title}, SPL ${decimal(spl)}` : title,
      }, showsSpl ? decimal(spl) : sign);
    });
  if (marks.length <= MAX_MARKS) return links();
  const counts = Object.values(STYLES).flatMap((style) => {
    const { length } = marks.filter((mark) => styleOf(mark) === style);
    return length > 0 ? [el(`span.badge.${style.tone}`, null, `${length} ${style.sign}`), " "] : [];
  });
  return h(Folded, { summary: counts, content: links }) as VNode;
}

/** Draws its content only while it is open, since a large grid has tens of thousands of marks. */
function Folded({ summary, content }: { summary: ComponentChildren; content: () => ComponentChildren }): VNode {
  const [isOpen, setOpen] = useState(false);
  const onToggle = (event: Event): void => setOpen((event.target as HTMLDetailsElement).open);
  return el("details", { onToggle }, el("summary", null, summary), isOpen && content());
}

/** The SPL in a search, and otherwise 1 for an arrival. */
function scoreOf([, outcome, , spl]: Mark): number {
  return spl ?? Number(outcome === "arrived");
}

function select(cases: readonly CaseRow[], { text, failing, column, isDescending }: Filter): CaseRow[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const rows = cases.filter(({ scene, id, tags, request = "", marks }) => {
    const judged = failing < 0 ? marks.flat() : marks[failing];
    if (failing >= 0 && !judged.some((mark) => styleOf(mark) === STYLES.failed)) return false;
    const about = words.length > 0
      ? [`${scene}/${id}`, request, ...tags, ...judged.map((mark) => `${markText(mark)} ${mark[1]} ${mark[2] ?? ""}`)]
        .join(" ")
        .toLowerCase()
      : "";
    return words.every((word) => about.includes(word));
  });
  const valueOf = ({ shortestM, marks }: CaseRow): number =>
    column < 0
      ? shortestM ?? 0
      : marks[column].reduce((total, mark) => total + scoreOf(mark), 0) / (marks[column].length || 1);
  if (column > -2) rows.sort((a, b) => valueOf(a) - valueOf(b));
  return isDescending ? rows.reverse() : rows;
}

/** The rows as text, to be saved. */
function gridTable(rows: readonly CaseRow[], labels: readonly string[]): Table {
  const textOf = (mark: Mark): string => mark[3] ? decimal(mark[3]) : markText(mark);
  return {
    title: "Cases",
    header: ["case", "request", "tags", "route, m", ...labels],
    rows: rows.map(({ scene, id, request = "", tags, shortestM, marks }) => [
      `${scene}/${id}`,
      request,
      tags.join(", "),
      decimal(shortestM, 1),
      ...marks.map((own) => own.map(textOf).join("; ")),
    ]),
  };
}

export function CaseGrid({ index: { arms, looks, cases } }: { index: ReportIndex }): VNode {
  const [filter, setFilter] = useState(() => filterIn(location.hash, arms));
  const rows = select(cases, filter);
  const change = (changes: Partial<Filter>): void => {
    const changed = { ...filter, ...changes };
    setFilter(changed);
    history.replaceState(null, "", filterLink(changed, arms));
  };
  const sorter = (label: VNode | string, column: number): VNode =>
    el(
      "button.sort",
      { onClick: () => change({ column, isDescending: column === filter.column && !filter.isDescending }) },
      label,
      column === filter.column && (filter.isDescending ? " ▼" : " ▲"),
    );
  const searches =
    cases.filter(({ marks }) => marks.some((own) => own.some(([, , , spl]) => spl !== undefined))).length;
  const key = [
    searches > 0 && "A number is the SPL of a find",
    searches < cases.length && "✓ arrived",
    "✕ failed, ? error, · not run",
  ].filter(Boolean).join(", ");
  const body = rows.slice(0, filter.shown).map((row) => [
    [
      `${row.scene}/${row.id}`,
      row.request && el("div.note", null, `“${row.request}”`),
      el("div.note", null, explained(row.tags.join(", "))),
    ],
    row.shortestM === null ? "" : `${decimal(row.shortestM, 1)} m`,
    ...arms.map((arm, i) => cell(row, arm, looks[i].label, row.marks[i])),
  ]);
  return el(
    "section",
    null,
    tableHeading("Cases", () => gridTable(rows, looks.map(({ label }) => label))),
    el(
      "div.controls",
      null,
      el("input", {
        type: "search",
        placeholder: "Filter by name, tag or cause",
        "aria-label": "Filter cases",
        value: filter.text,
        onInput: (event: Event) => change({ text: inputValue(event) }),
      }),
      el(
        "select",
        {
          "aria-label": "Show",
          value: filter.failing,
          onChange: (event: Event) => change({ failing: Number(inputValue(event)) }),
        },
        el("option", { value: -1 }, "All cases"),
        looks.map(({ label }, i) => el("option", { value: i }, `Failed by ${label}`)),
      ),
      el(
        "span.note",
        null,
        `${rows.length} of ${count(cases.length, "case")}. ${key}; one for each seed.`,
      ),
    ),
    tableOf(
      [sorter("case", -2), sorter("route", -1), ...looks.map(({ label }, i) => sorter(armLabel(label), i))],
      body,
      "grid.cards",
      ["", "route", ...looks.map(({ label }) => label)],
    ),
    rows.length > filter.shown &&
      el("button", { onClick: () => change({ shown: filter.shown + 5 * PAGE_ROWS }) }, "Show more"),
  );
}
