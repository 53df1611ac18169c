import type { Command, OptionValues } from "@commander-js/extra-typings";
import { existsSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import type { Evaluation } from "../evaluate/mod.ts";
import { badInput, quote, reasonOf, refuse } from "../input/mod.ts";
import { RunFolder } from "../recording/mod.ts";
import { parseLabels } from "../report/mod.ts";
import { saveFile } from "./save.ts";

export type PictureFlags = {
  saveGif?: string;
  saveFrame?: string;
  pictureCase?: string;
};

/** The flags of every command that can draw a run. */
export function withPictureFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): Command<Args, Flags & PictureFlags> {
  command.optionsGroup("Pictures:")
    .option("--save-gif <path>", "animate every arm on one case, as a .gif file")
    .option("--save-frame <path>", "draw every arm at the end of one case, as a .png file")
    .option(
      "--picture-case <id>",
      "the case to draw, as CASE or SCENE/CASE. The default is the first arm's first failure, or else its longest route",
    );
  return command as Command<Args, Flags & PictureFlags>;
}

/** Leaves nothing behind, since the picture may be bound for a run folder that must still be empty. */
function tryWriting(path: string): void {
  if (existsSync(path)) {
    if (Deno.statSync(path).isDirectory) throw new TypeError("it is a folder");
    return Deno.openSync(path, { write: true }).close();
  }
  let folder = dirname(path);
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  if (!Deno.statSync(folder).isDirectory) throw new TypeError(`${quote(folder)} is not a folder`);
  Deno.removeSync(Deno.makeTempFileSync({ dir: folder }));
}

function checkPath(flag: string, path: string | undefined, ending: string): void {
  if (path === undefined) return;
  if (extname(path).toLowerCase() !== ending || /[\\/]$/.test(path)) {
    refuse("save a picture", `${flag} must name a ${ending} file: got ${quote(path)}`);
  }
  try {
    tryWriting(resolve(path));
  } catch (error) {
    throw badInput(new RangeError(`Cannot write ${quote(path)} for ${flag}: ${reasonOf(error)}`));
  }
}

/** Refuses a picture that could not be saved, before a run spends anything. */
export function checkPicturePaths({ saveGif, saveFrame, pictureCase }: PictureFlags): void {
  if (pictureCase !== undefined && saveGif === undefined && saveFrame === undefined) {
    refuse("use --picture-case", "it needs --save-gif or --save-frame: got neither", TypeError);
  }
  checkPath("--save-gif", saveGif, ".gif");
  checkPath("--save-frame", saveFrame, ".png");
}

/**
 * `--save-gif` and `--save-frame` draw one case without a browser. The robot's view and the movers are the first arm's,
 * and `▸▸` marks fast-forwarding after the last arrival. A search shows the chances of the first arm's first answer,
 * with the trails drawn slightly apart. ObjectNav shows the first arm alone, with the last picture that its model was
 * sent.
 *
 * @reference Reports
 */
export async function savePictures(
  { dir, results }: Evaluation,
  flags: PictureFlags,
  typedLabels: readonly string[] = [],
): Promise<void> {
  const { saveGif, saveFrame, pictureCase } = flags;
  if (saveGif === undefined && saveFrame === undefined) return;
  const { drawGif, drawPng, pickSubject } = await import("../report/pictures/mod.ts");
  const run = RunFolder.open(dir);
  const subject = pickSubject(run, results, pictureCase, parseLabels(typedLabels, run.manifest.arms));
  if (!subject) return console.error("Saved no picture, as no episode to draw was recorded");
  for (const [path, draw] of [[saveFrame, drawPng], [saveGif, drawGif]] as const) {
    if (path === undefined) continue;
    const bytes = await draw(subject);
    saveFile(path, bytes);
    console.error(`Saved ${path} (${Math.ceil(bytes.length / 1000)} KB): ${subject.name}, seed ${subject.seed}`);
  }
}
