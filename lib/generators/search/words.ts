function spaced(text: string): string {
  return ` ${text.toLowerCase().split(/[^\p{L}\p{N}]+/u).filter(Boolean).join(" ")} `;
}

/** Whether a text has any of the labels as whole words, or as their plural. */
export function mentionsAny(text: string, labels: readonly string[]): boolean {
  const words = spaced(text);
  return labels.some((label) => ["", "s", "es"].some((ending) => words.includes(spaced(label + ending))));
}
