import { cloneElement } from "preact";
import { readExplanation } from "../../explain/findings/mod.ts";
import type { Grades } from "../../grade/mod.ts";
import type { RunFolder } from "../../recording/mod.ts";
import { explanationsOf, sweepsOf } from "../page/sweeps.ts";
import type { Labels } from "../tables/names.ts";
import { chart, chartName } from "../web/chart.ts";
import { svgText } from "./svg_text.ts";

/** Every chart of a run's report as SVG, by file name. */
export function chartFiles(run: RunFolder, { summary, results }: Grades, labels: Labels): Map<string, string> {
  const explanations = explanationsOf(readExplanation(run, results), summary, labels);
  const sweeps = [
    ...sweepsOf(summary, labels).map((sweep) => ({ sweep, prefix: "" })),
    ...explanations.map(({ arm, curve }) => ({ sweep: curve, prefix: `${arm}_` })),
  ];
  const files = new Map<string, string>();
  for (const { sweep, prefix } of sweeps) {
    for (const metric of ["success", "spl"] as const) {
      const stem = prefix + chartName(sweep, metric);
      const svg = cloneElement(chart(sweep, metric), { xmlns: "http://www.w3.org/2000/svg" });
      // Two settings can differ only in signs that a file's name leaves out.
      files.set(files.has(`${stem}.svg`) ? `${stem}_${files.size}.svg` : `${stem}.svg`, `${svgText(svg)}\n`);
    }
  }
  return files;
}
