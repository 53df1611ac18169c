import { join } from "node:path";
import { buildStage, Camera, DEFAULT_CAMERA } from "../../lib/camera/mod.ts";
import { furnishedHome } from "../../lib/generators/homes/mod.ts";
import { encodePng } from "../../lib/model/png.ts";
import { randomStream } from "../../lib/random/mod.ts";
import { layoutOf, roomAt } from "../../lib/scene/mod.ts";
import { exec } from "../support/checkout.ts";
import { ROOT, tempDir } from "../support/files.ts";
import { hasPackages, python } from "../support/python.ts";

/** Each kind's label in a scene, and its name for the model. */
const NAMES = {
  "bed": "bed",
  "sofa": "sofa",
  "toilet": "toilet",
  "bathtub": "bathtub",
  "fridge": "fridge",
  "stove": "stove",
  "tv stand": "television",
  "plant": "plant",
  "bookshelf": "bookshelf",
  "dining table": "dining table",
  "washing machine": "washing machine",
  "wardrobe": "wardrobe",
};
/** The furniture was drawn while looking at homes from seed 5000 to 5019, and never at these. */
const FIRST_SEED = 9200;
const VIEWS_PER_KIND = 21;
/** The share of a piece's pixels that nothing else may hide. */
const LEAST_IN_SIGHT = 0.7;
const ATTEMPTS = 60;

const camera = new Camera(DEFAULT_CAMERA);

function pixelsOf(stage, { index }, id) {
  const owner = stage.things.findIndex((thing) => thing.id === id);
  return index.reduce((count, shown) => count + Number(shown === owner), 0);
}

/** A frame aimed at a piece's middle, from a free place on any side of it, 1.5 to 3.5 m away. */
function viewOf(home, stage, piece, random) {
  const alone = buildStage({ ...home, rooms: [], openBounds: true, obstacles: [piece] });
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const rangeM = 1.5 + 2 * random();
    const yawRad = 2 * Math.PI * random();
    const x = piece.center[0] - rangeM * Math.cos(yawRad);
    const y = piece.center[1] - rangeM * Math.sin(yawRad);
    if (!layoutOf(home).solids.fits(x, y, 0.2) || !roomAt(home, [x, y])) continue;
    const [frame, whole] = [stage, alone].map((drawn) => camera.render(drawn, { x, y, yawRad }, [], true));
    if (pixelsOf(stage, frame, piece.id) > LEAST_IN_SIGHT * pixelsOf(alone, whole, piece.id)) return frame;
  }
}

function pngOf({ rgba }) {
  const { width, height } = DEFAULT_CAMERA;
  const rgb = rgba.filter((_, i) => i % 4 < 3);
  return encodePng(width, height, (y) => rgb.subarray(3 * width * y, 3 * width * (y + 1)));
}

/** Writes at most one view of each kind from each home, until every kind has enough. */
export function writeViews(folder, seeds, perKind) {
  const views = [];
  for (const seed of seeds) {
    const wanted = Object.keys(NAMES).filter((label) =>
      views.filter(({ name }) => name === NAMES[label]).length < perKind
    );
    if (wanted.length === 0) break;
    const home = furnishedHome(seed);
    const stage = buildStage(home);
    for (const label of wanted) {
      const piece = home.obstacles.find((obstacle) => obstacle.label === label);
      const frame = piece && viewOf(home, stage, piece, randomStream(seed, label));
      if (!frame) continue;
      const path = join(folder, `${seed} ${label}.png`);
      const present = [...new Set(frame.index)].map((owner) => NAMES[stage.things[owner].label]);
      Deno.writeFileSync(path, pngOf(frame));
      views.push({ path, name: NAMES[label], present });
    }
  }
  return views;
}

/** Adds to each view the names that SigLIP puts above its own, and those of them that have no pixel in it. */
export async function judge(views) {
  const names = Object.values(NAMES);
  const args = [join(ROOT, "tests/bench/siglip_scores.py"), names.join(","), ...views.map(({ path }) => path)];
  const { code, stdout, stderr } = await exec(tempDir(), python, args);
  if (code !== 0) throw new Error(`Cannot run siglip_scores.py with ${python}: ${stderr}`);
  return JSON.parse(stdout).map((scores, i) => {
    const { name, present } = views[i];
    const above = names.filter((_, other) => scores[other] > scores[names.indexOf(name)]);
    return { ...views[i], above, absentAbove: above.filter((other) => !present.includes(other)) };
  });
}

/** Scores each kind as "a photo of a bed." and so on. A kind is in a picture if one pixel shows it. */
export async function recognition() {
  if (!hasPackages("transformers", "sentencepiece")) {
    return console.log("No recognition: the active Python must import transformers and sentencepiece");
  }
  const seeds = Array.from({ length: 200 }, (_, i) => FIRST_SEED + i);
  const views = await judge(writeViews(tempDir(), seeds, VIEWS_PER_KIND));
  const rateText = (rivals) => {
    const count = views.filter((view) => view[rivals].length === 0).length;
    return `${count} of ${views.length} views (${(100 * count / views.length).toFixed(1)}%)`;
  };
  console.log(`SigLIP puts the kind above every absent one in ${rateText("absentAbove")}`);
  console.log(`It puts the kind first in ${rateText("above")}`);
  for (const { name, above, absentAbove } of views) {
    const rivals = above.map((other) => absentAbove.includes(other) ? `${other} (absent)` : other);
    if (rivals.length > 0) console.log(`A ${name} came below: ${rivals.join(", ")}`);
  }
}
