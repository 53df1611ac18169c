import { sha256 } from "../../input/mod.ts";

const MAX_NAME_LENGTH = 100;

/**
 * `agent@model+option=value+condition=value`. Where a part has to be changed to be safe as a folder name, or to differ
 * from others on a system that ignores letter case, a hash of the original keeps names apart.
 *
 * @reference Runs
 */
export function armName(
  agent: string,
  model: string | null,
  options: Readonly<Record<string, unknown>>,
  conditions: object = {},
): string {
  let isChanged = false;
  const safe = (text: string): string => {
    const part = text.toLowerCase().replace(/[^a-z0-9_.-]+/g, "-").replace(/\.{2,}|\.$/g, "-");
    isChanged ||= part !== text;
    return part;
  };
  const swept = Object.entries(conditions).filter(([, value]) => value !== undefined)
    .map(([key, value]) => [key, Array.isArray(value) ? value.join("_") : value]);
  const settings = [...Object.entries(options).sort(([a], [b]) => a < b ? -1 : 1), ...swept].map(([key, value]) =>
    `+${/^\w+$/.test(key) ? key : safe(key)}=${safe(typeof value === "string" ? value : JSON.stringify(value))}`
  );
  const name = `${safe(agent)}${model === null ? "" : `@${safe(model)}`}${settings.join("")}`
    .replace(/^(?=[.-]|(con|prn|aux|nul|com\d|lpt\d)(\.|$))/, "_");
  if (!isChanged && name.length <= MAX_NAME_LENGTH) return name;
  return `${name.slice(0, MAX_NAME_LENGTH)}-${
    sha256(JSON.stringify([agent, model, Object.entries(options).sort(), ...swept])).slice(0, 6)
  }`;
}
