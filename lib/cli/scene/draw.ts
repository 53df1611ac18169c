import { Command } from "@commander-js/extra-typings";
import { collectList, loadTaskFiles } from "../../evaluate/mod.ts";
import { pickName } from "../../input/mod.ts";
import { warn } from "../progress.ts";
import { saveFile } from "../save.ts";
import { openAndWarn, outOption } from "./files.ts";

const MAX_CASES_DRAWN = 30;

export const drawCommand = new Command("draw")
  .description("Draw a labelled floor plan, with each case's start, goal region and shortest path")
  .argument("<file>", "a scene, in any format that `scene import` reads")
  .addOption(outOption("SVG file"))
  .option("--case <id>", "only this case", collectList)
  .option("--task <file>", "a task of your own; without it, only its cases' starts are drawn", collectList)
  .action(async (file, { out, case: wanted, task: taskFiles = [] }) => {
    const { definitions } = await loadTaskFiles(taskFiles);
    const { scene, alsoRead = [] } = await openAndWarn(file);
    const { sceneSvg } = await import("../../report/pictures/scene_svg.ts");
    const ids = wanted?.map((id) => pickName("case", id, scene.cases.map(({ id }) => id)));
    const cases = scene.cases.filter(({ id }) => ids?.includes(id) ?? true);
    if (cases.length > MAX_CASES_DRAWN) {
      warn(`Drew the first ${MAX_CASES_DRAWN} of ${cases.length} cases; choose others with --case`);
    }
    const svg = sceneSvg(scene, cases.slice(0, MAX_CASES_DRAWN), definitions);
    saveFile(out, svg, { isAtomic: true, sources: [file, ...alsoRead, ...taskFiles] });
    console.log(`Wrote ${out}`);
  });
