import { pythonWithoutKeys } from "../../lib/agent_host/mod.ts";

export const python = pythonWithoutKeys({}).command;

/** Whether the active Python has these packages. None is imported, as that can take seconds. */
export function hasPackages(...names) {
  const check = "import importlib.util, sys; assert all(map(importlib.util.find_spec, sys.argv[1:]))";
  return new Deno.Command(python, { args: ["-c", check, ...names] }).outputSync().success;
}
