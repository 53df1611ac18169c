import type { Setting } from "../../camera/mod.ts";
import type { Arm } from "../../recording/mod.ts";
import type { Scene } from "../../scene/mod.ts";
import { cameraSpecOf } from "../../sensors/mod.ts";
import type { CameraPlan } from "../web/plan_types.ts";

/** As much of a scene as a page needs to draw the robot's view. */
export function settingOf({ id, bounds, openBounds, obstacles, rooms, movers }: Scene): Setting {
  return { id, bounds, openBounds, obstacles, rooms, movers: movers.map(({ id, radiusM }) => ({ id, radiusM })) };
}

/** @param scene As the arm drives it. */
export function cameraPlan(scene: Scene, { usesCamera = false }: Arm): CameraPlan {
  return { spec: cameraSpecOf(scene), isUsed: usesCamera };
}
