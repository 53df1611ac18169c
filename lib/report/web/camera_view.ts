import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { buildStage, Camera, type CameraSpec, type Setting, type Stage } from "../../camera/mod.ts";
import type { Point, PoseTuple } from "../../geometry/mod.ts";
import { el } from "./dom.ts";
import { fittedInto } from "./frame_size.ts";
import type { CameraPlan } from "./plan_types.ts";

interface ViewProps {
  readonly setting: Setting;
  readonly camera: CameraPlan;
  readonly pose: PoseTuple;
  readonly movers: readonly Point[];
}

/** A larger frame would be shown no larger, and would make the page stutter. */
const MOST_SIDE_PX = 800;
/** A smaller frame is enlarged, and then shows its pixels as the agent got them. */
const SHARP_BELOW_PX = 320;

/** Both are slow to make, and the next episode mostly needs the same ones. */
let staged: { readonly id: string; readonly stage: Stage } | undefined;
let mounted: { readonly key: string; readonly camera: Camera } | undefined;
/** It lasts from one episode to the next. */
let wasOpen = true;

function draw(canvas: HTMLCanvasElement, spec: CameraSpec, { setting, pose: [x, y, yawRad], movers }: ViewProps): void {
  const key = JSON.stringify(spec);
  if (staged?.id !== setting.id) staged = { id: setting.id, stage: buildStage(setting) };
  if (mounted?.key !== key) mounted = { key, camera: new Camera(spec) };
  const { rgba } = mounted.camera.render(staged.stage, { x, y, yawRad }, movers.map(([x, y]) => ({ x, y })));
  const context = canvas.getContext("2d")!;
  const image = context.createImageData(spec.width, spec.height);
  image.data.set(rgba);
  context.putImageData(image, 0, 0);
}

/** What the robot's camera sees from a pose. The scene is staged only once the rest of the page is on show. */
export function CameraView(props: ViewProps): VNode {
  const { setting, camera: { spec, isUsed }, pose, movers } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const [isOpen, setOpen] = useState(wasOpen);
  const drawn = Math.max(spec.width, spec.height) > MOST_SIDE_PX ? fittedInto(spec, MOST_SIDE_PX, MOST_SIDE_PX) : spec;
  useEffect(() => {
    if (isOpen) draw(canvas.current!, drawn, props);
  }, [isOpen, setting, spec, String([pose, movers])]);
  const onToggle = ({ target }: Event): void => {
    wasOpen = (target as HTMLDetailsElement).open;
    setOpen(wasOpen);
  };
  const note = isUsed ? `the agent gets it at ${spec.width} × ${spec.height}` : "the agent does not get it";
  return el(
    `section.camera.${isUsed ? "" : "unused"}`,
    null,
    el(
      "details",
      { open: isOpen, onToggle },
      el("summary", null, el("h2", null, "The robot's view"), el("span.note", null, ` · ${note}`)),
      el(`canvas.${spec.width < SHARP_BELOW_PX ? "sharp" : ""}`, {
        ref: canvas,
        width: drawn.width,
        height: drawn.height,
        style: `--aspect:${drawn.width / drawn.height}`,
        role: "img",
        "aria-label": "What the robot's camera sees",
      }),
    ),
  );
}
