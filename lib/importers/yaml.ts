import {
  Composer,
  CST,
  type Document,
  isAlias,
  isCollection,
  isNode,
  isPair,
  isScalar,
  Lexer,
  type Node,
  Parser,
  type Scalar,
  visit,
  type YAMLMap,
} from "yaml";
import { badInput, messageOf, quote } from "../input/mod.ts";

/**
 * What a YAML file may hold. The last three are counted with every alias expanded. `references` are anchors and aliases:
 * the library searches through them for each alias, so its time grows with their square.
 */
const LIMITS = { characters: 2 * 2 ** 20, tokens: 600_000, depth: 64, values: 1_000_000, references: 10_000 } as const;

const TOO_DEEP = `it must nest at most ${LIMITS.depth} deep`;

/** Parses piece by piece, so that a file past a limit is refused before the costly work. Stops at a stray token. */
function tokensOf(text: string): CST.Token[] {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let count = 0;
  for (const piece of new Lexer().lex(text)) {
    count++;
    if (count > LIMITS.tokens) throw new RangeError(`it must hold at most ${LIMITS.tokens} YAML tokens`);
    tokens.push(...parser.next(piece));
    if (tokens.at(-1)?.type === "error") return tokens;
    if (parser.stack.length > LIMITS.depth + 2) throw new RangeError(TOO_DEEP);
  }
  return [...tokens, ...parser.end()];
}

function notYaml(text: string, offset: number, message: string): SyntaxError {
  const line = text.slice(0, offset).split("\n").length;
  return new SyntaxError(`it must be YAML: ${message.replace(/\s+/g, " ").slice(0, 200)} at line ${line}`);
}

/** Stops at the first bad escape. One quoted string can hold a million, so the limit on tokens does not bound them. */
function checkEscapes(text: string, tokens: CST.Token[]): void {
  for (const document of tokens.filter((token) => token.type === "document")) {
    CST.visit(document, ({ key, value }) => {
      for (const token of [key, value]) {
        if (token?.type !== "double-quoted-scalar") continue;
        CST.resolveAsScalar(token, true, (offset, code, message) => {
          if (code === "BAD_DQ_ESCAPE") throw notYaml(text, offset, message);
        });
      }
    });
  }
}

/** The tools that write these files take `y`, `n` and `e3` as text, whatever the standard says. Dates stay text too. */
function keepText(scalar: Scalar): void {
  const { value, source = "" } = scalar;
  const isFalseNumber = Number.isNaN(value) && !/^\.nan$/i.test(source);
  const isText = /^[yn]$/i.test(source) || isFalseNumber || value instanceof Date || typeof value === "symbol";
  if (isText) scalar.value = source;
}

/** Of a repeated `<<` the last must win, as of any other key. The library lets the first win. */
function reverseMerges(map: YAMLMap): void {
  const { merges = [], own = [] } = Object.groupBy(
    map.items,
    ({ key }) => isScalar(key) && typeof key.value === "symbol" ? "merges" : "own",
  );
  if (merges.length > 1) map.items = [...own, ...merges.reverse()];
}

/**
 * Stands in for the library's `maxAliasCount`, which weighs neither what an alias holds nor what a merge copies, lets
 * cycles through, and walks the whole document for each alias within an anchor.
 */
function checkExpansion(document: Document): void {
  const anchors = new Map<string, Node>();
  const targets = new Map<unknown, Node>();
  visit(document, {
    Value(_, node) {
      if (node.anchor) anchors.set(node.anchor, node);
    },
    Alias(_, alias, ancestors) {
      const target = anchors.get(alias.source);
      if (!target || ancestors.includes(target)) {
        throw new RangeError(`the alias ${quote(alias.source)} must follow the whole of its anchor`);
      }
      targets.set(alias, target);
    },
  });

  const counts = { values: 0, references: 0 };
  function count(kind: keyof typeof counts, name: string): void {
    counts[kind]++;
    if (counts[kind] <= LIMITS[kind]) return;
    throw new RangeError(`it must hold at most ${LIMITS[kind]} ${name} once its aliases are expanded`);
  }
  function walk(item: unknown, depth: number): void {
    if (isPair(item)) {
      if (isCollection(targets.get(item.key) ?? item.key)) throw new RangeError("a key must be text: got a collection");
      walk(item.key, depth);
      walk(item.value, depth);
      return;
    }
    count("values", "values");
    if (isAlias(item) || (isNode(item) && item.anchor)) count("references", "anchors and aliases");
    const node = targets.get(item) ?? item;
    if (!isCollection(node)) return;
    if (depth > LIMITS.depth) throw new RangeError(TOO_DEEP);
    for (const child of node.items) walk(child, depth + 1);
  }
  walk(document.contents, 1);
}

function toData(document: Document): unknown {
  try {
    return document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    throw new SyntaxError(`it must be YAML: ${messageOf(error)}`);
  }
}

function readDocument(text: string): unknown {
  const tokens = tokensOf(text);
  checkEscapes(text, tokens);
  const composer = new Composer({ version: "1.1", merge: true, uniqueKeys: false, logLevel: "error" });
  let found: unknown = null;
  for (const document of composer.compose(tokens, true, text.length)) {
    const [fault] = document.errors;
    if (fault) throw notYaml(text, fault.pos[0], fault.message);
    visit(document, { Map: (_, map) => reverseMerges(map), Scalar: (_, scalar) => keepText(scalar) });
    checkExpansion(document);
    const data = toData(document);
    if (data === null) continue;
    if (found !== null) throw new RangeError('it must hold one YAML document: a second follows "---"');
    found = data;
  }
  return found;
}

/**
 * Reads one YAML 1.1 document, with merge keys. `y` and `n` are text, `1e-3` is a number, and a repeated key takes its
 * last value. A file may hold {@link LIMITS.characters} characters and {@link LIMITS.tokens} tokens, nest
 * {@link LIMITS.depth} deep, and expand to {@link LIMITS.values} values, with {@link LIMITS.references} anchors and
 * aliases among them.
 *
 * @reference Importing
 */
export function parseYaml(text: string, path: string): unknown {
  // The library builds an error for every fault. With stack traces, that takes seconds on a file that is all faults.
  const { stackTraceLimit } = Error;
  Reflect.set(Error, "stackTraceLimit", undefined);
  try {
    if (text.length > LIMITS.characters) {
      throw new RangeError(`YAML may hold at most ${LIMITS.characters} characters: it holds ${text.length}`);
    }
    return readDocument(text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"));
  } catch (error) {
    const Kind = error instanceof SyntaxError ? SyntaxError : RangeError;
    throw badInput(new Kind(`Cannot read ${quote(path)} as ${messageOf(error)}`));
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}
