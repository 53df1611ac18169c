/** Breaks text into lines, between words where it can. Text that needs too many lines ends in an ellipsis. */
export function wrap(text: string, letters: number, mostLines: number): string[] {
  const line = new RegExp(`\\S.{0,${letters - 1}}(?= |$)|\\S{${letters}}`, "gu");
  const lines = text.replace(/\s+/g, " ").match(line) ?? [];
  return lines.length > mostLines ? [...lines.slice(0, mostLines - 1), `${lines[mostLines - 1]}…`] : lines;
}
