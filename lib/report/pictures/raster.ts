import { initWasm, Resvg } from "@resvg/resvg-wasm";
// An installed copy can resolve the files of a package only if something imports it.
import "dejavu-fonts-ttf/package.json" with { type: "json" };
import { encode } from "fast-png";
import { exploringLayers } from "./exploring_layers.ts";
import { type Layers, trailLayers } from "./layers.ts";
import type { PictureData } from "./picture_data.ts";
import { type Raster, viewDrawer } from "./robot_view.ts";

const PNG_ZOOM = 2;

let loading: Promise<Uint8Array> | undefined;

function packageFile(specifier: string): Uint8Array<ArrayBuffer> {
  return Deno.readFileSync(new URL(import.meta.resolve(specifier)));
}

async function loadRasteriserAndFont(): Promise<Uint8Array> {
  await initWasm(packageFile("@resvg/resvg-wasm/index_bg.wasm"));
  return packageFile("dejavu-fonts-ttf/ttf/DejaVuSans.ttf");
}

export async function rasterise(svg: string, zoom = 1): Promise<Raster> {
  loading ??= loadRasteriserAndFont();
  const font = await loading;
  const drawing = new Resvg(svg, {
    fitTo: { mode: "zoom", value: zoom },
    font: { fontBuffers: [font], defaultFontFamily: "DejaVu Sans", sansSerifFamily: "DejaVu Sans" },
  });
  const image = drawing.render();
  const raster = { width: image.width, height: image.height, data: image.pixels };
  image.free();
  drawing.free();
  return raster;
}

/** Lays one picture over an opaque one of the same size. */
function overlay(under: Raster, { data: over }: Raster): Raster {
  const data = under.data.slice();
  for (let at = 0; at < data.length; at += 4) {
    if (over[at + 3] === 0) continue;
    const showing = 1 - over[at + 3] / 255;
    for (let i = at; i < at + 3; i++) data[i] = over[i] + data[i] * showing;
  }
  return { ...under, data };
}

export function layersOf(picture: PictureData): Layers {
  return picture.plan.sought ? exploringLayers(picture) : trailLayers(picture);
}

/** The plan at a moment, with the space for the robot's view left blank. */
export async function planDrawer(
  layers: Layers,
  zoom: number,
): Promise<(timeS: number, isFastForward?: boolean) => Promise<Raster>> {
  const background = await rasterise(layers.background, zoom);
  return async (timeS, isFastForward) =>
    overlay(background, await rasterise(layers.foreground(timeS, isFastForward), zoom));
}

/** Fills that space. */
export function withView({ viewBox: { leftPx, topPx } }: Layers, plan: Raster, view: Raster, zoom: number): Raster {
  const data = plan.data.slice();
  for (let row = 0; row < view.height; row++) {
    const pixels = view.data.subarray(4 * row * view.width, 4 * (row + 1) * view.width);
    data.set(pixels, 4 * ((zoom * topPx + row) * plan.width + zoom * leftPx));
  }
  return { ...plan, data };
}

/** The end of the case, as a PNG file. */
export async function drawPng(picture: PictureData): Promise<Uint8Array> {
  const layers = layersOf(picture);
  const planAt = await planDrawer(layers, PNG_ZOOM);
  const viewAt = viewDrawer(picture, layers, PNG_ZOOM);
  return encode(withView(layers, await planAt(picture.endS), viewAt(picture.endS), PNG_ZOOM));
}
