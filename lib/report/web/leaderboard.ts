import type { ComponentChildren, VNode } from "preact";
import type { Estimate } from "../../grade/mod.ts";
import { withoutEqualColumns } from "../tables/equal_columns.ts";
import { causeText } from "../tables/format.ts";
import { armKey, el, tableOf } from "./dom.ts";
import type { ArmRow, ReportIndex } from "./report_types.ts";
import { firstLink } from "./routes.ts";
import { notesOf, tableHeading } from "./table_section.ts";
import { explained } from "./terms.ts";

/** A score as it is printed, with its interval fainter than its mean. */
export function scoreText(text: string): VNode {
  const [mean, interval] = text.split(/(?= \[)/);
  return el("span.score", null, mean, el("span.note", null, interval));
}

export function intervalBar(estimate: Estimate | null, colour: string, text: string): VNode {
  const { mean = 0, low, high } = estimate ?? {};
  const span = `left:${100 * (low ?? mean)}%;right:${100 - 100 * (high ?? mean)}%`;
  const marks = estimate &&
    [
      el("i.span", { style: `${span};background:${colour}` }),
      el("i.mean", { style: `left:${100 * mean}%;background:${colour}` }),
    ];
  return el("div.interval", null, el("div.track", null, marks), scoreText(text));
}

/** How often an arm failed, which leads to a replay of its commonest cause. */
function failureLink({ arms, causes, driftsM, cases }: ReportIndex, armIndex: number): ComponentChildren {
  const own = causes[armIndex];
  if (own.length === 0) return undefined;
  const [[cause, times]] = own;
  const failures = own.reduce((sum, [, times]) => sum + times, 0);
  const href = firstLink(cases, arms[armIndex], armIndex, (mark) => mark[2] === cause);
  const text = causeText(cause, driftsM[armIndex]);
  return [el("a", { href }, `${failures} failed`), el("div.note", null, times < failures ? `${times} ${text}` : text)];
}

export function leaderboard(index: ReportIndex): VNode {
  const { title, header, rows, notes } = withoutEqualColumns(index.leaderboard);
  const kindColumn = header.indexOf("kind");
  const scoresIn = (cells: readonly string[]): string[] => cells.filter((_, i) => i > 0 && i !== kindColumn);
  const cellsOf = ({ name, lead }: ArmRow, row: readonly string[]): ComponentChildren[] => {
    const armIndex = index.arms.indexOf(name);
    const look = index.looks[armIndex];
    const [leadText, ...others] = scoresIn(row);
    return [
      [
        el("div", { title: name }, armKey(look)),
        kindColumn > 0 && el("div.note.kind", null, explained(row[kindColumn])),
      ],
      intervalBar(lead, look.colour, leadText),
      ...others.map(scoreText),
      failureLink(index, armIndex),
    ];
  };
  const hasFailures = index.causes.some(({ length }) => length > 0);
  const headings = ["arm", ...scoresIn(header), hasFailures ? "why it failed" : ""];
  return el(
    "section",
    null,
    tableHeading(title, index.leaderboard),
    tableOf(headings.map(explained), index.ranking.map((arm, i) => cellsOf(arm, rows[i])), "board.cards", headings),
    notesOf(notes),
  );
}
