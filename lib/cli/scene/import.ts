import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { count, oneLine } from "../../report/mod.ts";
import { sceneText } from "../../scene/mod.ts";
import { numberFrom, wholeFrom } from "../flags.ts";
import { saveFile } from "../save.ts";
import { openAndWarn, outOption } from "./files.ts";

export function importCommand(): CommandUnknownOpts {
  return new Command("import")
    .description(
      "Convert dimos detections, a DimSim manifest, an ir-sim or Gazebo world, a ROS map or a ProcTHOR house",
    )
    .argument("<file>", "JSON, YAML or SDF; the format is recognised")
    .addOption(outOption("scene JSON"))
    .option("--cases <file>", "a habitat_nav case file, for detections")
    .option("--assets <file>", "asset sizes, for a ProcTHOR house")
    .option(
      "--half-extent <m>",
      "half the side of a DimSim object with no model, up to 50 m (default: 0.5)",
      numberFrom(0.001, 50),
    )
    .option("--seed <s>", "the seed for whatever an ir-sim world places at random (default: 0)", wholeFrom(0))
    .option("--grey-is-floor", "let the robot drive on a ROS map's unmapped grey")
    .option("--allow-missing", "go on without obstacles that the file names but that cannot be read")
    .action(async (file, { out, halfExtent, ...options }) => {
      const { scene, format, notes, alsoRead = [] } = await openAndWarn(file, { ...options, halfExtentM: halfExtent });
      saveFile(out, sceneText(scene), { isAtomic: true, sources: [file, options.cases, ...alsoRead] });
      console.log([`Read ${file} as ${format}`, ...notes.map((note) => `  ${note}`)].map(oneLine).join("\n"));
      console.log(
        `Wrote ${out}, with ${count(scene.obstacles.length, "obstacle")} and ${count(scene.cases.length, "case")}`,
      );
      if (scene.cases.length === 0) console.log('Add cases with the command "scene cases"');
    });
}
