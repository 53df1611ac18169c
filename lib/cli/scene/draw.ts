import { Command, type CommandUnknownOpts, InvalidArgumentError } from "@commander-js/extra-typings";
import { extname } from "node:path";
import { collectList, loadTaskFiles, readFrameSize } from "../../evaluate/mod.ts";
import { boundsOfPoints, isWithin, type Point, type PoseTuple, round } from "../../geometry/mod.ts";
import { messageOf, pickName, quote, refuse, validate } from "../../input/mod.ts";
import type { FrameSize } from "../../recording/mod.ts";
import { frameSizeSchema, layoutOf, type Scene } from "../../scene/mod.ts";
import { cameraSpecOf } from "../../sensors/mod.ts";
import { numberList } from "../flags.ts";
import { warn } from "../progress.ts";
import { saveFile } from "../save.ts";
import { openAndWarn, outOption } from "./files.ts";

interface DrawFlags {
  readonly out: string;
  readonly case?: readonly string[];
  readonly task?: readonly string[];
  readonly from?: PoseTuple;
  readonly camera?: FrameSize;
}

type Drawing = (scene: Scene, flags: DrawFlags) => Promise<string | Uint8Array>;

const MAX_CASES_DRAWN = 30;

const plan: Drawing = async (scene, { case: wanted, task: taskFiles = [] }) => {
  const { definitions } = await loadTaskFiles(taskFiles);
  const { sceneSvg } = await import("../../report/pictures/scene_svg.ts");
  const ids = wanted?.map((id) => pickName("case", id, scene.cases.map(({ id }) => id)));
  const cases = scene.cases.filter(({ id }) => ids?.includes(id) ?? true);
  if (cases.length > MAX_CASES_DRAWN) {
    warn(`Drew the first ${MAX_CASES_DRAWN} of ${cases.length} cases; choose others with --case`);
  }
  return sceneSvg(scene, cases.slice(0, MAX_CASES_DRAWN), definitions);
};

function checkPose(scene: Scene, [x, y]: PoseTuple): void {
  const [left, bottom, right, top] = scene.bounds;
  // A case may start beyond open bounds.
  const starts = scene.cases.map(({ start }): Point => [start[0], start[1]]);
  const floor = boundsOfPoints([[left, bottom], [right, top], ...starts]);
  const [minX, minY, maxX, maxY] = floor.map((valueM) => round(valueM, 3));
  if (!isWithin(floor, x, y)) {
    const ranges = `x from ${minX} to ${maxX} and y from ${minY} to ${maxY}`;
    refuse("draw the view", `--from must lie in the scene, with ${ranges}: got ${x},${y}`);
  }
  if (!layoutOf(scene).solids.fits(x, y, 0.01)) warn(`The point ${x},${y} is in an obstacle, where no robot can be`);
}

const view: Drawing = async (scene, { from, camera }) => {
  if (!from) return refuse("draw a .png file", "it needs --from X,Y,YAW, the robot's pose", TypeError);
  const spec = { ...cameraSpecOf(scene), ...camera && validate(frameSizeSchema, camera, "use --camera") };
  checkPose(scene, from);
  const { framePng, rendererOf, usualStartOf } = await import("../../report/pictures/frames.ts");
  return framePng(spec, rendererOf(scene, spec)(from, scene.movers.map(usualStartOf)));
};

const model: Drawing = async (scene) => {
  const { sceneGlb } = await import("../../report/exports/gltf.ts");
  return await sceneGlb(scene);
};

/** The drawing that the file's ending asks for. It refuses the flags of the others. */
function drawingFor(flags: DrawFlags): Drawing {
  const ending = extname(flags.out).toLowerCase();
  if (/^\.(gltf|jpe?g)$/.test(ending)) {
    refuse("draw", `--out must name a .svg, .png or .glb file: got ${quote(flags.out)}`);
  }
  const drawing = { ".png": view, ".glb": model }[ending] ?? plan;
  for (const flag of ["from", "camera", "case", "task"] as const) {
    const [owner, wanted] = flag === "from" || flag === "camera" ? [view, ".png"] : [plan, ".svg"];
    if (flags[flag] === undefined || drawing === owner) continue;
    refuse(`use --${flag}`, `--out must name a ${wanted} file: got ${quote(flags.out)}`);
  }
  return drawing;
}

function pose(text: string): PoseTuple {
  const [x, y, yawRad] = numberList(3)(text);
  return [x, y, yawRad];
}

function frameSize(text: string): FrameSize {
  try {
    return readFrameSize(text);
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}

export function drawCommand(): CommandUnknownOpts {
  return new Command("draw")
    .description("Draw a labelled floor plan with its cases (.svg), the camera's view (.png), or a glTF model (.glb)")
    .argument("<file>", "a scene, in any format that `scene import` reads")
    .addOption(outOption(".svg, .png or .glb file"))
    .option("--case <id>", "draw only this case on the plan; can be repeated", collectList)
    .option("--task <file>", "a task of your own; without it, only its cases' starts are drawn", collectList)
    .option("--from <x,y,yaw>", "the robot's pose for the camera's view, in metres and radians", pose)
    .option("--camera <WxH>", "the size of the camera's view (default: the robot's own, or 640x480)", frameSize)
    .action(async (file, flags) => {
      const draw = drawingFor(flags);
      const { scene, alsoRead = [] } = await openAndWarn(file);
      const sources = [file, ...alsoRead, ...flags.task ?? []];
      saveFile(flags.out, await draw(scene, flags), { isAtomic: true, sources });
      console.log(`Wrote ${flags.out}`);
    });
}
