import type { VNode } from "preact";
import { chart, chartName, type Metric } from "./chart.ts";
import { el } from "./dom.ts";
import type { Sweep } from "./report_types.ts";

function saveSvg(svg: Element, name: string): void {
  const link = document.createElement("a");
  link.href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  link.download = `${name}.svg`;
  link.click();
}

/** The charts of success and SPL, side by side. In a search, SPL comes first. */
export function sweepCharts(sweep: Sweep, isSearch = false): VNode {
  const metrics: Metric[] = isSearch ? ["spl", "success"] : ["success", "spl"];
  const figures = metrics.map((metric) => {
    const onClick = ({ target }: Event): void =>
      saveSvg((target as Element).previousElementSibling!, chartName(sweep, metric));
    return el("div", null, chart(sweep, metric), el("button", { onClick }, "Save as SVG"));
  });
  return el("div.pair", null, figures);
}
