import { XMLParser, XMLValidator } from "fast-xml-parser";
import { badInput, messageOf, quote } from "../../input/mod.ts";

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

export function parseXml(text: string, path: string): XmlElement {
  const refuse = (problem: string): never => {
    throw badInput(new SyntaxError(`Cannot read ${quote(path)} as it must be XML: ${problem}`));
  };
  // Gazebo's own files put comments and blank lines before the declaration, which XML does not allow.
  const body = text.replace(/<\?xml[^>]*\?>/, "");
  const validity = XMLValidator.validate(body);
  if (validity !== true) refuse(`${validity.err.msg} (line ${validity.err.line})`);
  try {
    return new XMLParser({
      ignoreAttributes: false,
      attributeNamePrefix: "@",
      parseTagValue: false,
      alwaysCreateTextNode: true,
      // Without this, references by number such as `&#233;` stay as they are written.
      htmlEntities: true,
      maxNestedTags: MAX_DEPTH,
      stopNodes: ["*.visual", "*.surface", "*.inertial"],
      isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
    }).parse(body);
  } catch (error) {
    return refuse(messageOf(error));
  }
}

export function childrenOf(element: XmlElement | undefined, tag: string): XmlElement[] {
  return element?.[tag] as XmlElement[] | undefined ?? [];
}

export function textOf(element: XmlElement | undefined, tag: string): string | undefined {
  const [child] = childrenOf(element, tag);
  return child && String(child["#text"] ?? "").trim();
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
  throw badInput(
    new RangeError(`Cannot import ${quote(source.file)} as ${field} must be ${wanted}: got ${quote(text ?? "")}`),
  );
}
