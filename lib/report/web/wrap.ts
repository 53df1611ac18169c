/** Breaks text into lines, between words where it can. Text that needs too many lines ends in an ellipsis. */
export function wrap(text: string, letters: number, mostLines: number): string[] {
  const line = new RegExp(`\\S.{0,${letters - 1}}(?= |$)|\\S{${letters}}`, "gu");
  const lines = text.replace(/\s+/g, " ").match(line) ?? [];
  return lines.length > mostLines ? [...lines.slice(0, mostLines - 1), `${lines[mostLines - 1]}…`] : lines;
}

/** A generous guess, in font heights, since a file cannot measure the font that it will be shown in. */
export function textWidth(text: string): number {
  let width = 0;
  for (const letter of text) {
    if (/[mwMW@%\P{ASCII}]/u.test(letter)) width += 1;
    else if (/[A-Z+=&#<>~^]/.test(letter)) width += 0.8;
    else width += /[ .,:fijlrt-]/.test(letter) ? 0.4 : 0.64;
  }
  return width;
}

/** Breaks a name into lines of some width in font heights, between its parts where it can. Nothing is left out. */
export function wrapToWidth(name: string, width: number): string[] {
  const pieces = name.split(/(?=[@+])|(?<=[ _/-])/).flatMap((part) => textWidth(part) > width ? [...part] : [part]);
  const lines = [""];
  for (const piece of pieces) {
    if (lines.at(-1) && textWidth(lines.at(-1) + piece) > width) lines.push(piece);
    else lines[lines.length - 1] += piece;
  }
  return lines;
}
