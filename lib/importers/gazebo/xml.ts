import { DOMParser, type Element, type ErrorHandlerFunction, type Node } from "@xmldom/xmldom";
import { messageOf, quote, refuse } from "../../input/mod.ts";

/** An element: its text, its attributes under `@name`, and a list of children for each tag. */
export interface XmlElement {
  readonly [tag: string]: unknown;
}

/** An element's file, and its path of model and link names. */
export interface Source {
  readonly file: string;
  readonly where: string;
}

const MAX_DEPTH = 100;
/** Gazebo allows what XML does not: text before the declaration, and `--` in a comment. Looks are most of a file. */
const UNREAD =
  /(<!\[CDATA\[.*?(?:\]\]>|$))|<\?xml[^<>]*>|<!--.*?(?:-->|$)|<(visual|surface|inertial)(?:\s[^<>]*)?(?<!\/)>.*?(?:<\/\2\s*>|$)/gs;

function toElement(node: Node, depth: number): XmlElement {
  if (depth > MAX_DEPTH) throw new RangeError(`its tags are nested over ${MAX_DEPTH} deep`);
  const element: Record<string, unknown> = { "#text": "" };
  for (const { name, value } of (node as Element).attributes ?? []) element[`@${name}`] = value;
  for (let child = node.firstChild; child; child = child.nextSibling) {
    const tag = child.nodeName;
    if (tag === "#text" || tag === "#cdata-section") element["#text"] += child.nodeValue!;
    // A tag such as `constructor` means nothing in SDFormat.
    if (child.nodeType !== node.ELEMENT_NODE || tag in Object.prototype) continue;
    element[tag] ??= [];
    childrenOf(element, tag).push(toElement(child, depth + 1));
  }
  element["#text"] = String(element["#text"]).trim();
  return element;
}

export function parseXml(text: string, path: string): XmlElement {
  const body = text.replace(UNREAD, (unread, cdata) => cdata ?? unread.replace(/.+/g, ""));
  // Nor need a prefix such as `gz:` be declared.
  const xmlns = Object.fromEntries(body.matchAll(/[<\s]([\w.-]+):/g).map(([, prefix]) => [prefix, prefix]));
  let fault: string | undefined;
  const onError: ErrorHandlerFunction = (level, message, { locator }) => {
    if (level === "warning" || /^entity/i.test(message)) return;
    fault ??= `${message} (line ${locator.lineNumber})`;
    throw new SyntaxError(message);
  };
  try {
    return toElement(new DOMParser({ xmlns, onError }).parseFromString(body, "text/xml"), 0);
  } catch (error) {
    refuse(`read ${quote(path)}`, `it must be XML: ${fault ?? messageOf(error)}`, SyntaxError);
  }
}

export function childrenOf(element: XmlElement | undefined, tag: string): XmlElement[] {
  return element?.[tag] as XmlElement[] | undefined ?? [];
}

export function textOf(element: XmlElement | undefined, tag: string): string | undefined {
  const [child] = childrenOf(element, tag);
  return child && String(child["#text"]);
}

export function attributeOf(element: XmlElement | undefined, name: string): string {
  return String(element?.[`@${name}`] ?? "").trim();
}

export function isSet(element: XmlElement | undefined, attribute: string): boolean {
  return /^(true|1)$/i.test(attributeOf(element, attribute));
}

/** Whether a child such as `<static>` is there and true. */
export function isTrue(element: XmlElement | undefined, tag: string): boolean {
  return /^(true|1)$/i.test(textOf(element, tag) ?? "");
}

export function numbersOf(element: XmlElement | undefined, tag: string, count: number, source: Source): number[] {
  const text = textOf(element, tag);
  const numbers = text?.split(/\s+/).map(Number) ?? [];
  if (text && numbers.length === count && numbers.every(Number.isFinite)) return numbers;
  const wanted = count === 1 ? "a number" : `${count} numbers`;
  const field = `<${tag}> of ${quote(source.where)}`;
  refuse(`import ${quote(source.file)}`, `${field} must be ${wanted}: got ${quote(text ?? "")}`);
}
