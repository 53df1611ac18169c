import type { Node } from "@babel/types";
import { extname } from "node:path";

/** A node of a syntax tree, with the node that holds it and the field that it is held in. */
export interface Visit {
  readonly node: Node;
  readonly parent?: Node;
  readonly field?: string;
}

const isNode = (value: unknown): value is Node => typeof (value as Node | null)?.type === "string";

/** Every node of a script, in source order. Throws a `SyntaxError` if the script cannot be parsed. */
export async function syntaxNodes(text: string, path: string): Promise<Visit[]> {
  // Loaded here, as most commands never need it.
  const { parse } = await import("@babel/parser");
  const { program } = parse(text, {
    sourceType: "module",
    errorRecovery: true,
    attachComment: false,
    // In a .ts file, `<T>x` is a cast.
    plugins: ["typescript", "decorators", ...extname(path).endsWith("ts") ? [] : ["jsx" as const]],
  });
  const visits: Visit[] = [{ node: program }];
  for (const { node: parent } of visits) {
    for (const [field, value] of Object.entries(parent)) {
      for (const node of [value].flat().filter(isNode)) visits.push({ node, parent, field });
    }
  }
  return visits.sort((a, b) => a.node.start! - b.node.start!);
}

/** The modules that the nodes import by a fixed name, even if only for their types. */
export function importsIn(visits: readonly Visit[]): string[] {
  return visits.flatMap(({ node, parent, field }) => {
    const isSpecifier = field === "source" || parent?.type === "TSExternalModuleReference";
    return isSpecifier && node.type === "StringLiteral" ? [node.value] : [];
  });
}

/** The modules that a script imports by a fixed name, in source order. Throws if the script cannot be parsed. */
export async function importsOf(text: string, path: string): Promise<string[]> {
  // The lexer is far faster than the parser, but it knows no JSX and skips an `import()` in a type alias.
  const needsParser = extname(path).endsWith("x") || text.includes('import(".') || text.includes("import('.");
  if (!needsParser) {
    const { parse } = await import("es-module-lexer");
    try {
      return parse(text)[0].flatMap((entry) => entry.type === "dynamic" && entry.glob ? [] : entry.specifier ?? []);
    } catch {
      // The parser decides whether the fault is the script's or the lexer's.
    }
  }
  return importsIn(await syntaxNodes(text, path));
}
