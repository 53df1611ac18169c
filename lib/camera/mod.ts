/** A scene as faces, and the rasteriser that draws them. It knows no agent, task or model, and runs in a browser too. */

export { Camera, type Rendering } from "./camera.ts";
export { COLOR_NAMES, type ColorName, STYLES } from "./colors.ts";
export { type Appearance, appearancesOf, visibleColorsOf } from "./looks.ts";
export type { Setting } from "./setting.ts";
export * from "./spec.ts";
export { buildStage, type Stage, type Thing } from "./stage.ts";
export { trianglesOf } from "./triangles.ts";
