import type { VNode } from "preact";
import { renderToString } from "preact-render-to-string";

/** A drawing as XML, which unlike HTML has no way to write most control characters, and refuses `]]>` in text. */
export function svgText<Props>(svg: VNode<Props>): string {
  return renderToString(svg).toWellFormed().replace(/[\p{Cc}\ufffe\uffff]/gu, " ").replaceAll("]]>", "]]&gt;");
}

/** The rasteriser knows no CSS variables, and XML allows no bare attribute. */
export function rasterSvgText<Props>(svg: VNode<Props>): string {
  return svgText(svg)
    .replaceAll("<path d ", "<path ")
    .replace(/ style="[^"]*"/g, (style) => style.replace(/var\(--[\w-]+,\s*([^)]*)\)/g, "$1"));
}
