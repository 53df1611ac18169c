import { type ComponentChildren, h, type VNode } from "preact";
import { clamp } from "../../geometry/mod.ts";
import { moversOf } from "../../recording/mod.ts";
import { cameraSpecOf } from "../../sensors/mod.ts";
import { causeText, percent } from "../tables/format.ts";
import { EXPLORED_COLOUR, ExploredFloor } from "../web/explored_floor.ts";
import { fittedInto } from "../web/frame_size.ts";
import { moverMarks, PlanView, regionMarks, robotMark, shorten, stroke } from "../web/plan.ts";
import type { FloorPlan } from "../web/plan_types.ts";
import { itemPins } from "../web/search_marks.ts";
import { replyText } from "../web/sent_pictures.ts";
import { wrap } from "../web/wrap.ts";
import { FAINT, INK, type Layers, text, trailData } from "./layers.ts";
import type { AskedPicture, PictureData, Track } from "./picture_data.ts";
import { roomLabels } from "./room_labels.ts";
import { rasterSvgText } from "./svg_text.ts";

const MARGIN_PX = 20;
const VIEW_WIDTH_PX = 440;
const VIEW_HEIGHT_PX = 330;
const PICTURE_PX = 128;
const GAP_PX = 12;
const PLAN_LEFT_PX = MARGIN_PX + VIEW_WIDTH_PX + GAP_PX;
/** The plan is as wide as its shape asks, within these. */
const PLAN_WIDTHS_PX = [340, 540] as const;
const ANSWER_LEFT_PX = MARGIN_PX + PICTURE_PX + GAP_PX;
const BAR_WIDTH_PX = VIEW_WIDTH_PX - PICTURE_PX - GAP_PX;
const TITLE_ROW_PX = 28;
const ROW_PX = 26;
const TITLE_LETTERS = 54;
const ANSWER_LETTERS = 36;
const MAX_BARS = 3;
const MAX_NAME_LETTERS = 58;
/** The plan is drawn small, so its lines and marks are this much heavier. */
const MARK_SCALE = 1.6;
const FOUND = "#009e73";
const BLANK = "#f1f1ee";

function outcomeText({ result: { success, cause, pathM, spl } }: Track): string {
  const driven = `after ${pathM!.toFixed(1)} m`;
  return success ? `✓ found ${driven}, SPL ${spl!.toFixed(2)}` : `✗ ${causeText(cause!)}, ${driven}`;
}

/** The question with a bar for each of its likeliest options, or else the reply in words. */
function answerMarks({ call, question }: AskedPicture, topPx: number, colour: string): ComponentChildren {
  const line = (words: string, row: number): VNode =>
    text(ANSWER_LEFT_PX, topPx + 36 + 20 * row, words, { "font-size": 14 });
  const [answer, ...others] = Object.values(call.answers);
  if (!answer || others.length > 0 || !("choice" in answer) || !answer.probabilities) {
    return wrap(replyText(call), ANSWER_LETTERS, 5).map(line);
  }
  const ranked = answer.probabilities.map((share, i) => ({ option: answer.options[i], share }))
    .sort((a, b) => b.share - a.share).slice(0, MAX_BARS);
  const bars = ranked.map(({ option, share }, i) => {
    const y = topPx + PICTURE_PX - ROW_PX * (MAX_BARS - i) + 3;
    const bar = { x: ANSWER_LEFT_PX, y, height: ROW_PX - 3, rx: 3 };
    const style = { "font-size": 14, fill: option === answer.choice ? INK : FAINT };
    return [
      h("rect", { ...bar, width: BAR_WIDTH_PX, fill: BLANK }),
      h("rect", { ...bar, width: BAR_WIDTH_PX * share, fill: colour, opacity: 0.35 }),
      text(ANSWER_LEFT_PX + 8, y + 16.5, shorten(option, ANSWER_LETTERS - 8), style),
      text(ANSWER_LEFT_PX + BAR_WIDTH_PX - 8, y + 16.5, percent(share), { ...style, "text-anchor": "end" }),
    ];
  });
  return [wrap(question, ANSWER_LETTERS, 1).map(line), bars];
}

function pictureMarks({ pictures, viewer }: PictureData, timeS: number, topPx: number): ComponentChildren {
  const index = pictures.findLastIndex(({ decision }) => decision.timeS <= timeS);
  const square = { x: MARGIN_PX, y: topPx, width: PICTURE_PX, height: PICTURE_PX };
  const caption = (words: string): VNode => text(ANSWER_LEFT_PX, topPx + 12, words, { fill: FAINT });
  const blank = h("rect", { ...square, fill: BLANK });
  if (index < 0) return [blank, caption("No picture has been sent yet")];
  const png = pictures[index].read();
  return [
    blank,
    png && h("image", { ...square, href: `data:image/png;base64,${png.toBase64()}` }),
    caption(`Picture ${index + 1}, and the model's answer`),
    answerMarks(pictures[index], topPx, viewer.look.colour),
  ];
}

/** One episode whose goal must be seen: the camera's view over the last picture sent, beside the explored floor. */
export function exploringLayers(picture: PictureData): Layers {
  const { plan, viewer, scene, pictures, name, seed, endS, usesCamera } = picture;
  const { colour, label } = viewer.look;
  const title = wrap(`“${plan.request}”`, TITLE_LETTERS, 3);
  const topPx = 28 + TITLE_ROW_PX * title.length;
  const bodyPx = VIEW_HEIGHT_PX + (pictures.length > 0 ? GAP_PX + PICTURE_PX : 0);
  const footPx = topPx + bodyPx + ROW_PX;
  const floor = { ...picture.floor, fontM: MARK_SCALE * picture.floor.fontM, labels: [] };
  const [minX, minY, maxX, maxY] = floor.view;
  const planPx = Math.round(clamp(bodyPx * (maxX - minX) / (maxY - minY), ...PLAN_WIDTHS_PX));
  const widthPx = PLAN_LEFT_PX + planPx + GAP_PX;
  const explored = new ExploredFloor(scene, cameraSpecOf(scene));
  for (const { timeS, pose } of viewer.steps) explored.add(timeS, pose);
  const document = (...children: ComponentChildren[]): string =>
    rasterSvgText(h("svg", { xmlns: "http://www.w3.org/2000/svg", width: widthPx, height: footPx + 34 }, ...children));
  const planLayer = (drawn: FloorPlan, ...children: ComponentChildren[]): VNode =>
    h(
      PlanView,
      { floor: drawn, x: PLAN_LEFT_PX, y: topPx, width: planPx, height: bodyPx },
      ...children,
    ) as VNode;
  const keyLeftPx = widthPx - MARGIN_PX - 112;

  const background = document(
    h("rect", { width: "100%", height: "100%", fill: "#fff" }),
    title.map((line, i) => text(MARGIN_PX, 38 + TITLE_ROW_PX * i, line, { "font-size": 22 })),
    planLayer({ ...floor, labels: roomLabels(scene, floor.fontM, []) }),
    h("circle", { cx: MARGIN_PX + 6, cy: footPx - 5, r: 6, fill: colour }),
    text(MARGIN_PX + 18, footPx, shorten(label, MAX_NAME_LETTERS), { "font-size": 14 }),
    text(
      MARGIN_PX,
      footPx + 20,
      `${shorten(name, MAX_NAME_LETTERS)}, seed ${seed}${usesCamera ? "" : ". This agent does not get the view"}`,
      { fill: FAINT, "font-size": 11 },
    ),
    h("rect", { x: keyLeftPx, y: footPx + 10, width: 22, height: 12, style: `fill:${EXPLORED_COLOUR}`, opacity: 0.4 }),
    text(keyLeftPx + 28, footPx + 20, "explored floor", { fill: FAINT, "font-size": 11 }),
  );

  const foreground = (timeS: number): string => {
    const steps = viewer.steps.filter((step, i) => i === 0 || step.timeS <= timeS);
    const now = steps.at(-1)!;
    const isOver = timeS >= endS;
    const atRight = { "font-size": 14, "text-anchor": "end" };
    return document(
      planLayer(
        { ...floor, bounds: [0, 0, 0, 0], outlines: [] },
        explored.marks(timeS, now.pose),
        isOver && [regionMarks(plan, `fill:${FOUND};fill-opacity:.3`), stroke(floor, plan.target, FOUND, 0.2)],
        robotMark(floor, plan.start, colour, false),
        stroke(floor, trailData(steps, floor.fontM / 8), colour, 0.25),
        moverMarks(floor, moversOf(now)),
        isOver && itemPins(floor, plan.sought!, FOUND, now.pose),
        robotMark(floor, now.pose, colour, true),
      ),
      pictures.length > 0 && pictureMarks(picture, timeS, topPx + VIEW_HEIGHT_PX + GAP_PX),
      text(widthPx - MARGIN_PX, 38, `${timeS.toFixed(1)} s`, { ...atRight, "font-size": 16, fill: FAINT }),
      isOver && text(widthPx - MARGIN_PX, footPx, outcomeText(viewer), atRight),
    );
  };
  const spec = fittedInto(cameraSpecOf(scene), VIEW_WIDTH_PX, VIEW_HEIGHT_PX);
  return { background, foreground, viewBox: { leftPx: MARGIN_PX, topPx, spec } };
}
