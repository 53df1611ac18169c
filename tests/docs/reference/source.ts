/** Reads the declarations whose doc comments end in `@reference SECTION`. */

import { parse } from "@babel/parser";
import { join, relative } from "node:path";
import { readText, ROOT, walk } from "../../support/files.ts";

const TEXTS = new Map(
  ["lib", "agents", "suites"].flatMap((folder) => [...walk(join(ROOT, folder))]).filter((path) => path.endsWith(".ts"))
    .sort().map((path) => [relative(ROOT, path).replaceAll("\\", "/"), readText(path)]),
);
const OPERATORS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "**": Math.pow,
};

const parsed = new Map();

function declarationsOf(file) {
  return parsed.getOrInsertComputed(file, () => {
    const { body } = parse(TEXTS.get(file), { sourceType: "module", plugins: ["typescript"] }).program;
    return body.map((statement) => {
      const declared = statement.declaration ?? statement;
      const node = declared.declarations?.[0] ?? declared;
      return { file, name: node.id?.name, node: node.init ?? node, comment: commentOf(statement) };
    });
  });
}

function commentOf({ leadingComments }) {
  const { type, value } = leadingComments?.at(-1) ?? {};
  return type === "CommentBlock" && value.startsWith("*") ? value.replace(/^\s*\* ?/gm, "").trim() : "";
}

function constantNamed(name, file) {
  const exporter = () =>
    TEXTS.keys().find((other) => new RegExp(`^export const ${name}\\b`, "m").test(TEXTS.get(other)));
  const own = declarationsOf(file).find((one) => one.name === name);
  const other = own || !/^[A-Z][A-Z\d_]+$/.test(name) ? undefined : exporter();
  return own ?? (other && declarationsOf(other).find((one) => one.name === name));
}

/** The value of an expression of literals and constants; undefined for any other. */
function valueOf(node, file) {
  const own = (part) => valueOf(part, file);
  const whole = (values, made) => values.includes(undefined) ? undefined : made;
  switch (node?.type) {
    case "NumericLiteral":
    case "StringLiteral":
    case "BooleanLiteral":
      return node.value;
    case "TSAsExpression":
    case "TSSatisfiesExpression":
      return own(node.expression);
    case "UnaryExpression":
      return node.operator === "-" ? whole([own(node.argument)], -own(node.argument)) : undefined;
    case "BinaryExpression": {
      const sides = [own(node.left), own(node.right)];
      return whole(sides, OPERATORS[node.operator]?.(...sides));
    }
    case "ArrayExpression":
      return whole(node.elements.map(own), node.elements.map(own));
    case "ObjectExpression": {
      const entries = node.properties.map(({ key, value }) => [key?.name ?? key?.value, own(value)]);
      return whole(entries.flat(), Object.fromEntries(entries));
    }
    case "CallExpression":
      return node.callee.property?.name === "freeze" ? own(node.arguments[0]) : undefined;
    case "MemberExpression":
      return (node.object.name === "Math" ? Math : own(node.object))?.[node.property.name];
    case "Identifier": {
      const constant = constantNamed(node.name, file);
      return constant && valueOf(constant.node, constant.file);
    }
    default:
      return undefined;
  }
}

function shown(value) {
  if (typeof value === "number") {
    return value.toLocaleString("en", { maximumSignificantDigits: Number.isInteger(value) ? 21 : 4 });
  }
  if (Array.isArray(value)) return `[${value.map(shown).join(", ")}]`;
  if (value instanceof Object) {
    return `{${Object.entries(value).map(([key, one]) => `${key}: ${shown(one)}`).join(", ")}}`;
  }
  return value === undefined ? "" : `\`${value}\``;
}

/** A comment as Markdown, with the value of each constant that it links to. */
function prose(comment, file) {
  return comment.replace(/^@\w+.*$/gm, "").trim().replace(/\{@link(?:code)?\s+([\w.]+)\}/g, (_, path) => {
    const [name, ...keys] = path.split(".");
    const value = keys.reduce((outer, key) => outer?.[key], valueOf({ type: "Identifier", name }, file));
    return value === undefined ? `\`${path}\`` : shown(value);
  });
}

/** The members of the first object or interface in a declaration, with those of what it spreads. */
function membersOf(node, file) {
  if (node?.type === "ObjectExpression") {
    return node.properties.flatMap((member) => {
      if (member.type !== "SpreadElement") return [{ member, file }];
      const spread = constantNamed(member.argument.name ?? "", file);
      return spread ? membersOf(spread.node, spread.file) : [];
    });
  }
  const members = node?.type === "TSInterfaceBody" ? node.body : node?.members;
  if (members) return members.map((member) => ({ member, file }));
  const isInterface = node?.type === "TSInterfaceDeclaration";
  const parts = [
    isInterface && node.body,
    node?.expression,
    node?.callee?.object,
    ...node?.arguments ?? [],
    node?.typeAnnotation,
  ];
  return parts.filter(Boolean).map((part) => membersOf(part, file)).find((found) => found.length > 0) ?? [];
}

/** A zod field's default, a constant's value, or an interface's type. */
function detailOf(member, file) {
  const type = member.typeAnnotation?.typeAnnotation;
  if (type) return `\`${TEXTS.get(file).slice(type.start, type.end).replace(/\breadonly |\s*\n\s*/g, "")}\``;
  for (let call = member.value; call?.type === "CallExpression"; call = call.callee.object) {
    if (call.callee.property?.name === "default") return shown(valueOf(call.arguments[0], file));
  }
  return shown(valueOf(member.value, file));
}

/** The documented members, at any depth. */
function fieldsOf(node, outerFile, prefix = "") {
  return membersOf(node, outerFile).filter(({ member }) => member.key).flatMap(({ member, file }) => {
    const name = prefix + (member.key.name ?? member.key.value);
    const comment = commentOf(member);
    const isShown = comment && !comment.includes("@internal");
    const own = isShown ? [{ name, detail: detailOf(member, file), text: prose(comment, file) }] : [];
    return [...own, ...fieldsOf(member.value ?? member.typeAnnotation, file, `${name}.`)];
  });
}

export function referenceEntries() {
  return [...TEXTS].filter(([, text]) => text.includes("@reference")).flatMap(([file]) => declarationsOf(file))
    .filter(({ comment }) => /@reference /.test(comment))
    .map(({ file, name, node, comment }) => {
      const [, text, section] = comment.match(/^(.*)@reference (.*?)$/ms);
      const value = valueOf(node, file);
      const fields = fieldsOf(node, file);
      const isInterface = node.type.startsWith("TS") && node.type.endsWith("Declaration");
      return {
        file,
        name,
        section,
        text: prose(text, file),
        value: shown(value),
        fields,
        isInterface,
        isConstant: value !== undefined,
      };
    });
}
