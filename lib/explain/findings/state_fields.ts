import type { Text } from "../../model/mod.ts";

export type FieldValue = string | number | boolean | null;

/** A test of one field of a state. */
export interface Condition {
  /** A path in the state, such as `way_to_target.state` or `objects[0].label`. */
  readonly field: string;
  readonly relation: "is" | "is not" | "is below" | "is at least";
  /** Null stands for a field that is absent. */
  readonly value: FieldValue;
}

/** Later items of a list, and deeper fields, are too rare to make a pattern. */
const MAX_ITEMS = 4;
const MAX_DEPTH = 6;
const MAX_LINES = 60;
const MAX_VALUE_LENGTH = 80;
const NINTHS = ["top left", "top", "top right", "left", "centre", "right", "bottom left", "bottom", "bottom right"];

/** A picture made of symbols has a count of each symbol, in all and in each ninth of it. */
function addGrid(fields: Map<string, FieldValue>, rows: readonly string[]): void {
  if (rows.length < 3 || rows.some(({ length }) => length !== rows[0].length)) return;
  rows.forEach((row, down) =>
    [...row].forEach((symbol, across) => {
      const ninth = NINTHS[3 * Math.floor(3 * down / rows.length) + Math.floor(3 * across / row.length)];
      for (const field of [`the count of ${symbol}`, `the count of ${symbol} at the ${ninth}`]) {
        fields.set(field, Number(fields.get(field) ?? 0) + 1);
      }
    })
  );
}

/** A state in plain text has its lines as fields, with the numbers in each. */
function addText(fields: Map<string, FieldValue>, text: string): void {
  text.split("\n", MAX_LINES).forEach((line, i) => {
    const [, label = `line ${i + 1}`, rest = line] = line.match(/^\s*(\p{L}[\p{L}_, ]{0,39})[:=](.*)/u) ?? [];
    if (rest.length <= MAX_VALUE_LENGTH) fields.set(label.trim(), rest.trim());
    rest.match(/-?\d+(\.\d+)?/g)?.slice(0, MAX_ITEMS).forEach((number, at) =>
      fields.set(`${label.trim()}[${at}]`, Number(number))
    );
  });
  addGrid(fields, text.match(/^\S{5,200}$/gm) ?? []);
}

function addValue(fields: Map<string, FieldValue>, path: string, value: unknown, depth: number): void {
  if (value === null || value === undefined || depth > MAX_DEPTH) return;
  if (Array.isArray(value)) {
    fields.set(path ? `${path}.length` : "length", value.length);
    value.slice(0, MAX_ITEMS).forEach((item, i) => addValue(fields, `${path}[${i}]`, item, depth + 1));
  } else if (typeof value === "object") {
    for (const [key, item] of Object.entries(value)) addValue(fields, path ? `${path}.${key}` : key, item, depth + 1);
  } else if (typeof value !== "string" || value.length <= MAX_VALUE_LENGTH) fields.set(path, value as FieldValue);
}

/**
 * A state is flattened into fields such as `objects[0].distance_m`, with the first {@link MAX_ITEMS} items of a list.
 * Plain text gives a field for each line and for its first numbers. A grid of symbols gives the count of each, in all
 * and in each ninth of it.
 * @reference explain
 */
export function stateFields(state: Text): Map<string, FieldValue> {
  const fields = new Map<string, FieldValue>();
  if (typeof state !== "string") addValue(fields, "", state, 0);
  else {
    try {
      addValue(fields, "", { ...JSON.parse(state) }, 0);
    } catch {
      addText(fields, state);
    }
  }
  return fields;
}

export function holds({ field, relation, value }: Condition, fields: ReadonlyMap<string, FieldValue>): boolean {
  const own = fields.get(field) ?? null;
  if (relation === "is" || relation === "is not") return (own === value) === (relation === "is");
  return typeof own === "number" && (own < (value as number)) === (relation === "is below");
}
