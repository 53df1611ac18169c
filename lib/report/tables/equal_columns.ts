import { NO_VALUE } from "./format.ts";
import type { Table } from "./table.ts";

/** What says whose row it is, the headline scores, and text that is too long for a note. */
const ALWAYS_SHOWN = /^(arm|against|message|(success|SPL|points|difference)(, points)?( \[95%\])?)$/;

/** The table without the columns in which all its arms are equal. One note gives their values. */
export function withoutEqualColumns(table: Table): Table {
  const { header, rows, notes = [] } = table;
  const armColumn = header.indexOf("arm");
  if (new Set(rows.map((row) => row[armColumn]).filter(Boolean)).size < 2) return table;
  const isEqual = header.map((heading, i) => !ALWAYS_SHOWN.test(heading) && rows.every((row) => row[i] === rows[0][i]));
  const shown = (cells: readonly string[]): string[] => cells.filter((_, i) => !isEqual[i]);
  const values = rows[0].flatMap((value, i) =>
    isEqual[i] && value && value !== NO_VALUE ? `${header[i]} (${value})` : []
  );
  return {
    ...table,
    header: shown(header),
    rows: rows.map(shown),
    notes: values.length > 0 ? [`The same in every row: ${values.join(", ")}.`, ...notes] : notes,
  };
}
