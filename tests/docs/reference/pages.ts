import { loadBundledAgents } from "../../../lib/agent_host/mod.ts";
import { describeAgent, describeSuite } from "../../../lib/cli/list.ts";
import { fullProgram } from "../../../lib/cli/program.ts";
import { flagsOf, loadBundledSuites, OPTION_SPECS } from "../../../lib/evaluate/mod.ts";
import { referenceEntries } from "./source.ts";

const NOTICE = "`deno task reference` writes this page from the code.";

/** Outside code spans, `<n>` would be taken for a tag. */
const escaped = (text) => text.replace(/(`[^`]*`)|[<*]/g, (sign, code) => code ?? `\\${sign}`);
const cell = (text = "") => escaped(String(text)).replace(/\s*\n\s*/g, " ").replaceAll("|", "\\|");

/** A column with nothing in it is left out. */
function table(header, rows) {
  if (rows.length === 0) return [];
  const kept = header.map((_, i) => i).filter((i) => rows.some((row) => row[i]));
  const line = (row) => `| ${kept.map((i) => cell(row[i])).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

const page = (title, lead, ...parts) =>
  `${[`# ${title}`, `${lead} ${NOTICE}`, ...parts.flat(Infinity)].filter(Boolean).join("\n\n")}\n`;

const OPTION_NAMES = new Map(
  OPTION_SPECS.flatMap(([name, spec]) =>
    flagsOf(spec).map(({ syntax, field }) => [syntax, field ? `${name}.${field}` : name])
  ),
);

/** What a command adds after its flags. */
function afterword(command) {
  let text = "";
  command.emit("afterHelp", { command, write: (more) => text += more });
  return text.trim() && `\`\`\`text\n${text.replace(/^\n+|\s+$/g, "")}\n\`\`\``;
}

function commandSections(command, parents = []) {
  const path = [...parents, command.name()];
  const isEval = path.join() === "eval";
  const groups = Map.groupBy(
    command.options.filter(({ long }) => !long?.startsWith("--help")),
    (option) => option.helpGroupHeading ?? "Flag",
  );
  const flagRow = (option) => [
    `\`${option.flags}\``,
    command.createHelp().optionDescription(option),
    isEval && OPTION_NAMES.has(option.flags) ? `\`${OPTION_NAMES.get(option.flags)}\`` : "",
  ];
  return [
    `## ${path.join(" ")}`,
    `\`naveval ${path.join(" ")} ${command.usage()}\``,
    `${escaped(command.description())}.`,
    table(["Argument", "Meaning"], command.registeredArguments.map((one) => [`\`${one.name()}\``, one.description])),
    [...groups].map(([heading, options]) =>
      table([heading.replace(/:$/, ""), "Meaning", "In `evaluate()`"], options.map(flagRow))
    ),
    afterword(command),
    command.commands.map((inner) => commandSections(inner, path)),
  ];
}

async function commandsPage() {
  const program = await fullProgram();
  const lead = "Every command and flag. In a clone, type `deno task` in place of `naveval`.";
  return page("Commands", lead, afterword(program), program.commands.map((command) => commandSections(command)));
}

async function bundledPage() {
  const agents = (await loadBundledAgents()).map(describeAgent);
  const suites = await Promise.all((await loadBundledSuites()).map(describeSuite));
  const code = (words) => words.map((word) => `\`${word}\``).join(", ");
  const optionRow = (option) => [code([option.name]), option.values, String(option.default ?? ""), option.description];
  return page(
    "Bundled agents and suites",
    "What `naveval list` shows.",
    "## Agents",
    table(
      ["Agent", "Kind", "Channels", "What it does"],
      agents.map((one) => [code([one.name]), one.kind, code(one.needs), one.description]),
    ),
    agents.filter(({ options }) => options.length > 0).map(({ name, options }) => [
      `### ${name}`,
      table(["Option", "Values", "Default", "Meaning"], options.map(optionRow)),
    ]),
    "## Suites",
    table(
      ["Suite", "Cases", "Tags", "What it is"],
      suites.map(({ name, cases, tags = [], description }) => [code([name]), cases?.length, code(tags), description]),
    ),
  );
}

const sourceLink = ({ name, file }) => `[\`${name ?? file}\`](../../${file})`;

function fieldsPart({ text, fields, isInterface, isConstant }) {
  const detail = isInterface ? "Type" : isConstant ? "Value" : "Default";
  return [
    escaped(text),
    table(["Field", detail, "Meaning"], fields.map((one) => [`\`${one.name}\``, one.detail, one.text])),
  ];
}

/** A section's rules come first, and then its thresholds in one table. */
function thresholdsParts(entries) {
  const plain = entries.filter(({ isConstant, fields }) => isConstant && fields.length === 0);
  return [
    entries.filter((entry) => !plain.includes(entry)).map((entry) =>
      fieldsPart({ ...entry, text: `${sourceLink(entry)}: ${entry.text}` })
    ),
    table(["Constant", "Value", "Meaning"], plain.map((entry) => [sourceLink(entry), entry.value, entry.text])),
  ];
}

function sections(entries, partsOf) {
  return [...Map.groupBy(entries, ({ section }) => section)].sort(([a], [b]) =>
    a.toLowerCase() < b.toLowerCase() ? -1 : 1
  )
    .map(([section, own]) => [`## ${section}`, partsOf(own)]);
}

/** The pages of docs/reference, by file name. */
export async function referencePages() {
  const { true: formats = [], false: rules = [] } = Object.groupBy(
    referenceEntries(),
    ({ fields, isConstant }) => fields.length > 0 && !isConstant,
  );
  return {
    "commands.md": await commandsPage(),
    "bundled.md": await bundledPage(),
    "fields.md": page(
      "Fields",
      "The fields of the files and of the library.",
      sections(formats, (own) => own.map(fieldsPart)),
    ),
    "thresholds.md": page(
      "Thresholds",
      "The limits, thresholds and rules that decide a result. Each starts with a link to the code that applies it.",
      sections(rules, thresholdsParts),
    ),
  };
}
