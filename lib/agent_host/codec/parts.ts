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
  const keys = Array.isArray(whole) ? undefined : Object.keys(whole);
  const { length } = keys ?? whole as unknown[];
  for (let i = 0; i < length; i++) {
    // Apart, so that a long list of numbers is read at full speed.
    const part = keys ? (whole as Holder)[keys[i]] : (whole as unknown[])[i];
    if (typeof part !== "object" || part === null) continue;
    const key = keys?.[i] ?? i;
    path.push(key);
    let replacement = replace(part, path);
    if (replacement === undefined) replacement = ArrayBuffer.isView(part) ? part : replaceParts(part, replace, path);
    path.pop();
    if (replacement === part) continue;
    copy ??= keys ? { ...whole } : [...whole as unknown[]];
    (copy as Holder)[key] = replacement;
  }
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
