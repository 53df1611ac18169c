/** Text in rows and columns, for a terminal, Markdown or a page. */
export interface Table {
  readonly title: string;
  readonly header: readonly string[];
  readonly rows: readonly (readonly string[])[];
  /** Sentences that go under it. */
  readonly notes?: readonly string[];
  /** Text that goes under those, and keeps its lines. */
  readonly listings?: readonly (readonly string[])[];
}

/** A title with only sentences under it. */
export function section(title: string, notes: readonly string[] = []): Table {
  return { title, header: [], rows: [], notes };
}

/** Keeps a label or a server's message from moving the cursor or breaking a row. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");
}

export function terminalText(tables: readonly Table[]): string {
  return tables.map(({ title, header, rows, notes = [], listings = [] }) => {
    const lines = [header, ...rows].filter((row) => row.length > 0).map((row) => row.map(oneLine));
    const widths = lines[0]?.map((_, column) => Math.max(...lines.map((row) => row[column].length)));
    const padded = lines.map((row) =>
      `  ${row.map((cell, column) => cell.padEnd(widths[column])).join("  ")}`.trimEnd()
    );
    const below = [...notes, ...listings.flatMap((listing) => ["", ...listing])];
    return [oneLine(title), ...padded, ...below.map((line) => `  ${oneLine(line)}`.trimEnd())].join("\n");
  }).join("\n\n");
}

/** Text stays text: it makes no markup, link, mention or emoji. An underscore within a word is already safe. */
export function escapeMarkdown(text: string): string {
  const entities: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };
  return oneLine(text).replace(/[<>&]/g, (sign) => entities[sign])
    .replace(
      /[\\`*|~#$!]|\[(?![-+]?\d[\d.%, +-]*\](?![(:[]))|(?<![a-z0-9])[_@]|_(?![a-z0-9])|:(?=\S)|(?<=www)\./gi,
      "\\$&",
    );
}

export function markdownTable({ header, rows }: Pick<Table, "header" | "rows">): string {
  const row = (cells: readonly string[]): string => `| ${cells.map(escapeMarkdown).join(" | ")} |`;
  return [row(header), `|${" --- |".repeat(header.length)}`, ...rows.map(row)].join("\n");
}

export function markdownText(heading: string, tables: readonly Table[]): string {
  const sections = tables.flatMap(({ title, header, rows, notes = [], listings = [] }) => [
    `## ${escapeMarkdown(title)}`,
    ...(rows.length > 0 ? [markdownTable({ header, rows })] : []),
    ...notes.map(escapeMarkdown),
    ...listings.map((listing) => listing.map((line) => `    ${oneLine(line)}`).join("\n")),
  ]);
  return `${[`# ${escapeMarkdown(heading)}`, ...sections].join("\n\n")}\n`;
}
