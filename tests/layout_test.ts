import assert from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import { importsOf } from "../lib/agent_host/syntax.ts";
import { readJson, readText, ROOT, walk } from "./support/files.ts";

/** What each folder may import, beside whatever those may. */
const IMPORTS = {
  geometry: [],
  input: [],
  random: [],
  model: ["input"],
  camera: ["geometry"],
  scene: ["camera", "input"],
  route: ["geometry"],
  sensors: ["scene", "random"],
  task: ["sensors", "route"],
  agent: ["task", "model", "random"],
  control: ["agent"],
  planning: ["control"],
  ros_messages: ["geometry"],
  "world/settings": ["input"],
  world: ["scene", "random", "ros_messages", "world/settings"],
  environment: ["world", "agent", "recording"],
  recording: ["task", "model", "world/settings"],
  generators: ["task", "random"],
  importers: ["generators", "ros_messages", "recording"],
  "protocols/coordinates": ["control"],
  "protocols/relative": ["control"],
  "protocols/costmap": ["planning"],
  "protocols/search": ["planning"],
  "protocols/look": ["planning"],
  "protocols/arrows": ["planning"],
  "protocols/tools": ["planning"],
  agent_host: ["agent", "recording"],
  runner: ["environment", "agent_host", "control"],
  grade: ["recording"],
  "report/tables": ["grade"],
  "report/web": ["report/tables"],
  "explain/findings": ["report/web"],
  explain: ["explain/findings", "runner"],
  report: ["explain/findings", "protocols/search"],
  live: ["report", "agent_host"],
  evaluate: ["explain", "live", "importers"],
  gym: ["evaluate"],
  mcp: ["evaluate", "protocols/tools"],
  cli: ["gym", "mcp"],
  agents: [
    "protocols/coordinates",
    "protocols/relative",
    "protocols/costmap",
    "protocols/search",
    "protocols/tools",
    "protocols/look",
    "protocols/arrows",
  ],
  suites: ["generators"],
};

const allowed = (folder) => [folder, ...IMPORTS[folder].flatMap(allowed)];
const pathOf = (file) => relative(ROOT, file).replaceAll("\\", "/").replace(/^lib\//, "");
function folderOf(file) {
  const [top, inner] = pathOf(file).split("/");
  return `${top}/${inner}` in IMPORTS ? `${top}/${inner}` : top;
}
const files = ["lib", "agents", "suites"].flatMap((top) => [...walk(join(ROOT, top))]);
const graph = new Map();
for (const file of files.filter((file) => file.endsWith(".ts"))) {
  const paths = (await importsOf(readText(file), file)).filter((path) => path.startsWith(".") && path.endsWith(".ts"));
  graph.set(file, paths.map((path) => join(dirname(file), path)));
}

Deno.test("each folder imports only what the design allows", () => {
  assert.ok(graph.size > 50);
  for (const [file, imports] of graph) {
    for (const other of imports) {
      assert.ok(allowed(folderOf(file)).includes(folderOf(other)), `${file} imports ${other}`);
    }
  }
});

Deno.test("nothing that a state may import leads to a route", () => {
  const knowsNoRoute = ["geometry", "random", "scene", "sensors", "model", "agent", "control"];
  const reached = new Set(graph.keys().filter((file) => knowsNoRoute.includes(folderOf(file))));
  for (const file of reached) graph.get(file).forEach((other) => reached.add(other));
  assert.deepEqual([...reached].map(pathOf).filter((path) => /^(route|planning)\//.test(path)), []);
});

Deno.test("no import leads back to itself", () => {
  const cleared = new Set();
  const visit = (file, trail) => {
    assert.ok(!trail.includes(file), [...trail, file].join(" > "));
    if (!cleared.has(file)) graph.get(file).forEach((other) => visit(other, [...trail, file]));
    cleared.add(file);
  };
  graph.keys().forEach((file) => visit(file, []));
});

Deno.test("no task runs with every permission", () => {
  for (const command of Object.values(readJson(ROOT, "deno.json").tasks)) {
    assert.doesNotMatch(command, / -A|--allow-all/);
  }
});

Deno.test("the npm package has naveval's version", () => {
  assert.equal(readJson(ROOT, "package.json").version, readJson(ROOT, "deno.json").version);
});
