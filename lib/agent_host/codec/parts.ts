/** The keys that lead to a part of a message. */
export type Path = readonly (string | number)[];

type Holder = Record<string | number, unknown>;

/** Puts what `replace` gives in the place of each object, and looks inside where it gives undefined. It edits nothing. */
export function replaceParts(
  whole: object,
  replace: (part: object, path: Path) => unknown,
  path: (string | number)[] = [],
): object {
  let copy: object | undefined;
  const visit = (part: unknown, key: string | number): void => {
    if (typeof part !== "object" || part === null) return;
    path.push(key);
    let replacement = replace(part, path);
    if (replacement === undefined) replacement = ArrayBuffer.isView(part) ? part : replaceParts(part, replace, path);
    path.pop();
    if (replacement === part) return;
    copy ??= Array.isArray(whole) ? [...whole] : { ...whole };
    (copy as Holder)[key] = replacement;
  };
  if (Array.isArray(whole)) whole.forEach(visit);
  else for (const key in whole) visit((whole as Holder)[key], key);
  return copy ?? whole;
}

/** Changes the part at a path, which must be there, and returns its new value. */
export function updatePart<Part>(whole: object, path: Path, update: (part: unknown) => Part): Part {
  let holder = whole as Holder;
  for (const [depth, key] of path.entries()) {
    if (!Object.hasOwn(holder ?? {}, key)) throw new RangeError(`it has nothing at ${JSON.stringify(path)}`);
    if (depth < path.length - 1) holder = holder[key] as Holder;
  }
  const part = update(holder[path.at(-1)!]);
  holder[path.at(-1)!] = part;
  return part;
}
