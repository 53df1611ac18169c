export { drawGif } from "./gif.ts";
export { drawPng } from "./raster.ts";
export { pickSubject } from "./subject.ts";
