import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Bounds, Point } from "../../geometry/mod.ts";
import { el } from "./dom.ts";

export interface Zoom {
  /** 1 shows the whole plan. */
  readonly factor: number;
  readonly view: Bounds;
  /** For the plan's element, so that dragging moves it. */
  readonly attributes: Readonly<Record<string, unknown>>;
  readonly buttons: VNode;
}

const MAX_FACTOR = 32;

/** A part of the `whole` view that follows `focus`, until it is dragged elsewhere. */
export function useZoom(whole: Bounds, focus: Point): Zoom {
  const [factor, setFactor] = useState(1);
  const [dragged, setDragged] = useState<Point>();
  const grip = useRef<{ atPx: Point; center: Point } | undefined>(undefined);
  const halfM = [0, 1].map((axis) => (whole[axis + 2] - whole[axis]) / 2 / factor);
  const [x, y] = (dragged ?? focus).map((at, axis) =>
    Math.max(whole[axis] + halfM[axis], Math.min(whole[axis + 2] - halfM[axis], at))
  );
  const onPointerDown = (event: PointerEvent): void => {
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    grip.current = { atPx: [event.clientX, event.clientY], center: [x, y] };
  };
  const onPointerMove = (event: PointerEvent): void => {
    if (!grip.current || !event.isPrimary || event.buttons === 0) return;
    const { atPx, center } = grip.current;
    const pxPerM = (event.currentTarget as SVGSVGElement).getScreenCTM()!.a;
    setDragged([center[0] - (event.clientX - atPx[0]) / pxPerM, center[1] + (event.clientY - atPx[1]) / pxPerM]);
  };
  const button = (name: string, sign: string, next: number): VNode => {
    const onClick = (): void => {
      setFactor(next);
      if (next === 1) setDragged(undefined);
    };
    return el("button", { onClick, disabled: next < 1 || next > MAX_FACTOR, "aria-label": name, title: name }, sign);
  };
  return {
    factor,
    view: [x - halfM[0], y - halfM[1], x + halfM[0], y + halfM[1]],
    attributes: factor > 1 ? { onPointerDown, onPointerMove, "data-zoomed": true } : {},
    buttons: el("div.zoom", null, button("Zoom out", "−", factor / 2), button("Zoom in", "+", factor * 2)),
  };
}
