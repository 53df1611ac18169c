import { deepFreeze } from "../../scene/mod.ts";
import { type Path, replaceParts, updatePart } from "./parts.ts";

/**
 * With `readsConstants`, each observation has a list `constants` of its parts that cannot change. Keep their values
 * until the next observation, whose entries may refer to them. `agent_host.py` is an example of a reader.
 *
 * @reference Protocol
 */
export interface Constant {
  /** Where it lies in the observation. With no other field, the value there is as it was sent. */
  readonly path: Path;
  /**
   * The value is the one at this place among the last observation's constants. If a list was sent in place of null,
   * append that list too.
   */
  readonly from?: number;
  /** The value is this item of that kept list. */
  readonly item?: number;
}

/** An observation without what its reader already has. */
export interface Changes {
  readonly observation: object;
  readonly constants?: readonly Constant[];
}

/** A typed array cannot be frozen, so whatever holds one is sent each time. */
function isConstant(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return true;
  return !ArrayBuffer.isView(value) && Object.isFrozen(value) && Object.values(value).every(isConstant);
}

function hasGrown(before: readonly unknown[], now: readonly unknown[]): boolean {
  return before.length > 0 && before.every((item, i) => item === now[i]) && now.slice(before.length).every(isConstant);
}

/** Makes the encoder of one episode's observations. */
export function changeEncoder(): (observation: object) => Changes {
  let last: object[] = [];
  return (whole) => {
    const values: object[] = [];
    const constants: Constant[] = [];
    const observation = replaceParts(whole, (part, path) => {
      if (!Object.isFrozen(part)) return undefined;
      const send = (sent: unknown, source?: Omit<Constant, "path">): unknown => {
        values.push(part);
        constants.push({ path: [...path], ...source });
        return sent;
      };
      if (last.includes(part)) return send(null, { from: last.indexOf(part) });
      for (const [from, before] of last.entries()) {
        if (!Array.isArray(before)) continue;
        if (Array.isArray(part) && hasGrown(before, part)) return send(part.slice(before.length), { from });
        if (before.includes(part)) return send(null, { from, item: before.indexOf(part) });
      }
      return isConstant(part) ? send(part) : undefined;
    });
    last = values;
    return { observation, constants };
  };
}

/** Makes the decoder of one episode. What was the same object is the same object again, since agents cache by that. */
export function changeDecoder(): (changes: Changes) => object {
  let last: unknown[][] = [];
  return ({ observation, constants = [] }) => {
    last = constants.map(({ path, from, item }) =>
      updatePart(observation, path, (sent) => {
        if (from === undefined) return deepFreeze(sent);
        if (item !== undefined) return last[from][item];
        return sent === null ? last[from] : Object.freeze([...last[from], ...deepFreeze(sent as unknown[])]);
      }) as unknown[]
    );
    return observation;
  };
}
