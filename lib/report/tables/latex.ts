import { oneLine, type Table } from "./table.ts";

const SPELLED_OUT: Readonly<Record<string, string>> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "×": "$\\times$",
};

/** After the end of a row, a bracket or a star would be read as its argument; two hyphens would become a dash. */
function escapeLatex(text: string): string {
  return oneLine(text).replace(/[\\~^<>|×&%$#_{}]/g, (sign) => SPELLED_OUT[sign] ?? `\\${sign}`)
    .replace(/^\s*[[*]/, "{}$&").replace(/-(?=-)/g, "-{}");
}

/** A booktabs table whose first `textColumns` are set to the left, and whose figures are set to the right. */
export function latexTable({ header, rows, notes = [] }: Table, textColumns = 1): string {
  const row = (cells: readonly string[]): string => `${cells.map(escapeLatex).join(" & ")} \\\\`;
  return [
    "% Needs \\usepackage{booktabs}.",
    ...notes.map((note) => `% ${oneLine(note)}`),
    "{\\scriptsize\\setlength{\\tabcolsep}{3pt}",
    `\\begin{tabular}{${"l".repeat(textColumns)}${"r".repeat(header.length - textColumns)}}`,
    "\\toprule",
    row(header),
    "\\midrule",
    ...rows.map(row),
    "\\bottomrule",
    "\\end{tabular}}",
    "",
  ].join("\n");
}
