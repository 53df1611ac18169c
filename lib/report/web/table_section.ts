import type { ComponentChildren, VNode } from "preact";
import { csvOfTable } from "../tables/csv.ts";
import { withoutEqualColumns } from "../tables/equal_columns.ts";
import { latexTable } from "../tables/latex.ts";
import type { Table } from "../tables/table.ts";
import { armLabel, el, tableOf } from "./dom.ts";
import { explained } from "./terms.ts";

/** CSV is for further work, so it keeps every column. */
const FORMATS = [
  { name: "CSV", ending: "csv", write: csvOfTable },
  { name: "LaTeX", ending: "tex", write: (table: Table) => latexTable(withoutEqualColumns(table)) },
];

/** A heading with links that save its table. A function is called only at a click, which a static page cannot do. */
export function tableHeading(title: string, table: Table | (() => Table)): VNode {
  const stem = title.split(":")[0].toLowerCase().replace(/\W+/g, "_");
  const links = FORMATS.map(({ name, ending, write }) => {
    const address = (one: Table): string =>
      `data:application/octet-stream,${encodeURIComponent(write(one).toWellFormed())}`;
    const target = typeof table === "function"
      ? { href: "#", onClick: (event: Event) => (event.target as HTMLAnchorElement).href = address(table()) }
      : { href: address(table) };
    return el("a", { ...target, download: `${stem}.${ending}`, "aria-label": `Save as ${name}` }, name);
  });
  return el("div.table-heading", null, el("h2", null, explained(title)), el("span.save.note", null, "Save as", links));
}

/** Each warning apart, and then the other notes as one paragraph. */
export function notesOf(notes: readonly string[] = []): ComponentChildren {
  const { warnings = [], others } = Object.groupBy(notes, (note) => note.startsWith("Warning") ? "warnings" : "others");
  // The other terms in notes are being defined there.
  const text = others?.map((note) => [note.includes("undecided") ? explained(note) : note, " "]);
  return [warnings.map((note) => el("p.warning", null, note)), text && el("p.note", null, text)];
}

/** In a terminal, a row leaves its first cell empty where it would repeat the one above. */
function filledDown(table: Table): Table {
  let above = "";
  const rows = table.rows.map((row) => {
    above = row[0] || above;
    return row.with(0, above);
  });
  return { ...table, rows };
}

export function tableSection(given: Table): VNode {
  const table = filledDown(given);
  const { title, header, rows, notes, listings = [] } = withoutEqualColumns(table);
  const cells = rows.map((row) =>
    row.map((cell, i) => ["arm", "against"].includes(header[i]) ? armLabel(cell) : explained(cell))
  );
  return el(
    "section",
    null,
    tableHeading(title, table),
    tableOf(header.map(explained), cells, "figures.cards", header),
    notesOf(notes),
    listings.map((lines) => el("pre", null, lines.join("\n"))),
  );
}
