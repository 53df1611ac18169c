import { existsSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { messageOf, quote, readText, refuse } from "../input/mod.ts";
import { importsIn, syntaxNodes, type Visit } from "../agent_host/syntax.ts";
import { git, ROOT } from "./plan/git.ts";

const EDITABLE = /^lib\/protocols\/\w+\/(state|state\/[\w/.-]+|questions|twin)\.ts$/;
const EDITABLE_TEST = /^tests\/protocols\/\w+\/(state|questions|twin)[\w.-]*\.ts$/;
/** These read no file for their caller, and the layout test holds them clear of routes. */
const LIBRARIES = /^lib\/(geometry|random|scene|model|agent)\/mod\.ts$/;
/** Items are placed by this table. A twin may look them up in it, but a state would hand the model the answer. */
const ITEM_TABLE = "lib/task/search/item_table.ts";
const ROUTE_FINDERS = /^lib\/(route|planning)\//;
const SOURCE_FOLDERS = ["lib", "agents", "suites", "scenes"];
const OUTSIDE_WORLD = new Set([
  "Deno",
  "process",
  "globalThis",
  "self",
  "fetch",
  "require",
  "eval",
  "Function",
  "Worker",
  "WebSocket",
  "localStorage",
  "caches",
]);
/** Scene ids that are also everyday words of a state. They count only as part of a path. */
const PLAIN_WORDS = ["open", "crossing"];

function listFiles(...args: string[]): string[] {
  const listing = git(args[0], "-z", ...args.slice(1));
  if (listing === undefined) refuse("run the gate", `"git ${args[0]}" failed in ${quote(ROOT)}`);
  return listing.split("\0").filter(Boolean);
}

function changedFiles(commit: string): string[] {
  // Files that git has been told not to look at would otherwise pass unseen.
  const hidden = listFiles("ls-files", "-v").filter((line) => !line.startsWith("H ")).map((line) => line.slice(2));
  const ignored = listFiles("ls-files", "--others", "--", ...SOURCE_FOLDERS).filter((file) =>
    /\.([jt]sx?|json)$/.test(file)
  );
  const changed = listFiles("diff", "--name-only", "--no-renames", commit, "--");
  return [...new Set([...changed, ...listFiles("ls-files", "--others", "--exclude-standard"), ...ignored, ...hidden])]
    .sort();
}

/** A property, a key or a typed parameter only shares its name with a global. */
function isOnlyName({ node, parent, field }: Visit): boolean {
  if (field === "property" || field === "key") return !(parent && "computed" in parent && parent.computed);
  if (parent?.type === "TSQualifiedName") return field === "right";
  if (parent?.type === "TSNamedTupleMember") return field === "label";
  return parent?.type === "PrivateName" || (node.type === "Identifier" && Boolean(node.typeAnnotation));
}

/** The words by which a node could reach files or the network, if it could. */
function outsideReach(visit: Visit): string | undefined {
  const { node } = visit;
  if (node.type === "ImportExpression" || node.type === "TSImportType") return "import(";
  if (node.type === "MetaProperty" && node.meta.name === "import") return "import.";
  return node.type === "Identifier" && OUTSIDE_WORLD.has(node.name) && !isOnlyName(visit) ? node.name : undefined;
}

/** The modules that a file imports, and its first reach for the outside world. */
async function scan(file: string): Promise<{ imports: string[]; reach?: string; syntaxFault?: string }> {
  try {
    const visits = await syntaxNodes(readText(join(ROOT, file)), file);
    const imports = importsIn(visits).map((path) =>
      path.startsWith(".") ? posix.join(posix.dirname(file), path) : path
    );
    return { imports, reach: visits.map(outsideReach).find(Boolean) };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return { imports: [], syntaxFault: messageOf(error) };
  }
}

/** What is wrong with importing a module, following a protocol's own frozen files to see where they lead. */
async function importProblem(module: string, cleared: Set<string>): Promise<string | undefined> {
  if (ROUTE_FINDERS.test(module)) return "imports route";
  if (LIBRARIES.test(module) || EDITABLE.test(module) || cleared.has(module)) return undefined;
  const isProtocol = /^lib\/(protocols|control)\/.*\.ts$/.test(module) && existsSync(join(ROOT, module));
  if (!isProtocol) return module === "zod" ? undefined : `imports ${quote(module)}, which could read files or routes`;
  const { imports, syntaxFault } = await scan(module);
  if (syntaxFault) return `imports ${quote(module)}, which cannot be parsed: ${syntaxFault}`;
  cleared.add(module);
  for (const next of imports) {
    const problem = await importProblem(next, cleared);
    if (problem) return `${problem}, through ${module}`;
  }
  return undefined;
}

async function contentProblems(file: string, sceneIds: readonly string[]): Promise<string[]> {
  if (Deno.lstatSync(join(ROOT, file)).isSymlink) return ["is a link to another file"];
  const { imports, reach, syntaxFault } = await scan(file);
  const allowed = basename(file) === "twin.ts" ? [ITEM_TABLE] : [];
  const importProblems = await Promise.all(imports.map((module) => importProblem(module, new Set(allowed))));
  const text = readText(join(ROOT, file));
  const named = sceneIds.filter((id) =>
    new RegExp(PLAIN_WORDS.includes(id) ? `/${id}\\b|\\b${id}\\.json` : `\\b${id}\\b`, "i").test(text)
  );
  return [
    ...(syntaxFault ? [`cannot be parsed: ${syntaxFault}`] : []),
    ...importProblems.filter((problem) => problem !== undefined),
    ...(reach ? [`could read files: it uses ${quote(reach)}`] : []),
    ...named.map((id) => `names the bundled scene ${quote(id)}`),
  ];
}

/**
 * `gate` lists each way in which a clone differs from a revision by more than a search for a better state may change,
 * and then exits with 4. Only a protocol's `state.ts`, `state/`, `questions.ts` and `twin.ts`, in `lib/protocols/`, and
 * their tests may differ.
 *
 * Those files may import only `zod`, the protocols' files, and naveval's geometry, scenes, models, agents and control,
 * and only a twin the table of where items lie. They may not reach a route finder, files or the network, be symbolic
 * links, or name a bundled scene. The source is parsed and not run, by the same checkout that is checked, so the gate
 * catches short cuts but not a determined disguise.
 *
 * @reference Variants
 */
export async function gateOffences(base: string): Promise<string[]> {
  const commit = git("rev-parse", "--verify", "--quiet", "--end-of-options", `${base}^{commit}`)?.trim();
  if (!commit) refuse("run the gate", `--base must be a commit of the checkout ${quote(ROOT)}: got ${quote(base)}`);
  const changed = changedFiles(commit);
  const tracked = listFiles("ls-files");
  const sceneIds = tracked.filter((file) => /^scenes\/.*\/?\w+\.json$/.test(file)).map((file) =>
    basename(file, ".json")
  ).filter((id) => /^\w+$/.test(id));
  const editable = [...new Set([...tracked, ...changed])].filter((file) =>
    EDITABLE.test(file) && existsSync(join(ROOT, file))
  );
  const problems = await Promise.all(editable.map((file) => contentProblems(file, sceneIds)));
  return [
    ...changed.filter((file) => !EDITABLE.test(file) && !EDITABLE_TEST.test(file)).map((file) =>
      `${file} is frozen, and differs from ${base}`
    ),
    ...editable.flatMap((file, i) => problems[i].map((problem) => `${file} ${problem}`)),
  ];
}
