import type { ComponentChildren, VNode } from "preact";
import type { Questions } from "../../model/mod.ts";
import type { RecordedAction, RecordedAnswer, RecordedAnswers } from "../../recording/mod.ts";
import { count, decimal, percent } from "../tables/format.ts";
import { el } from "./dom.ts";
import { shareText } from "./share_text.ts";
import type { CallView, DecisionView, Evidence } from "./report_types.ts";

interface Spoke {
  readonly key: string;
  readonly directionDeg: number;
  readonly probability: number;
  readonly isChosen: boolean;
}

type Question = Questions[string];

const MAX_OPTIONS_SHOWN = 5;
const INLINE_LENGTH = 110;
const WORD_DEG: Readonly<Record<string, number>> = {
  ahead: 0,
  ahead_left: 45,
  turn_left: 45,
  left: 90,
  behind_left: 135,
  behind: 180,
  behind_right: -135,
  right: -90,
  turn_right: -45,
  ahead_right: -45,
};
const CELL_CLASSES: Readonly<Record<string, string>> = {
  "R": "robot",
  "G": "goal",
  "*": "route",
  "#": "hit",
  "x": "lethal",
  "+": "near",
  "?": "unseen",
};

function speedText(speed: number): string {
  return speed < 0.005 ? "under 0.01" : decimal(speed);
}

function actionText(action: RecordedAction | undefined): string {
  if (action?.kind !== "drive") return action ? action.kind.replace("_", " ") : "no action";
  const part = (value: number | undefined, positive: string, negative: string, unit: string): string[] =>
    value ? [`${value > 0 ? positive : negative} ${speedText(Math.abs(value))} ${unit}`] : [];
  const parts = [
    ...part(action.forwardMps, "forward", "back", "m/s"),
    ...part(action.leftMps, "left", "right", "m/s"),
    ...part(action.turnRadps, "turn left", "turn right", "rad/s"),
  ];
  return `${parts.join(", ") || "stand still"}${action.holdS ? ` for ${Number(action.holdS.toFixed(2))} s` : ""}`;
}

/** What the robot was told to do, with why it stands still or was slowed. */
export function commandText({ action, remark }: DecisionView): string {
  return remark ? `${actionText(action)} (${remark})` : actionText(action);
}

/** Takes the usual words for a direction in any spelling, such as "Go straight" or "backLeft". */
function wordDeg(key: string): number | undefined {
  const word = key.replace(/(?<=[a-z])(?=[A-Z])|[\s-]+/g, "_").toLowerCase()
    .replace(/^(go|move|drive|step)_/, "")
    .replace(/^(forwards?|front|straight(_ahead|_on)?)/, "ahead")
    .replace(/^(back(wards?)?|reverse)/, "behind");
  return Object.hasOwn(WORD_DEG, word) ? WORD_DEG[word] : undefined;
}

/** The direction that an option's key names, to the left of straight up. */
function directionDeg(key: string): number | undefined {
  const command = key.match(/^([FB]?)([LR]?)(\d*)$/);
  const step = key.match(/^(-?[01]),(-?[01])$/);
  if (step) return key === "0,0" ? undefined : Math.atan2(-Number(step[1]), Number(step[2])) * 180 / Math.PI;
  if (!command || !(command[1] || command[2])) return wordDeg(key);
  const offDeg = command[1] ? Number(command[3]) : 90;
  return (command[2] === "R" ? -1 : 1) * (command[1] === "B" ? 180 - offDeg : offDeg);
}

function compass(answers: RecordedAnswers): VNode | undefined {
  const spokes = Object.entries(answers).flatMap(([id, answer]) =>
    !("choice" in answer) || id === "target" ? [] : (answer.probabilities ?? []).flatMap((probability, i): Spoke[] => {
      const key = answer.options[i];
      const direction = directionDeg(key);
      return direction === undefined
        ? []
        : [{ key, directionDeg: direction, probability, isChosen: key === answer.choice }];
    })
  );
  if (spokes.length === 0) return undefined;
  const top = Math.max(...spokes.map(({ probability }) => probability), 0.2);
  const isWorld = spokes[0].key.includes(",");
  return el(
    "svg.compass",
    { viewBox: "-60 -66 120 126", role: "img", "aria-label": "The probability of each direction" },
    [25, 50].map((r) => el("circle", { r })),
    el("text", { y: -55 }, isWorld ? "+y" : "ahead"),
    spokes.map(({ key, directionDeg, probability, isChosen }) =>
      el(
        "g",
        { transform: `rotate(${-directionDeg})` },
        el("path.guide", { d: "M0 0V-50" }),
        el(
          `path.${isChosen ? "chosen" : "other"}`,
          { d: `M0 0V${-50 * probability / top}` },
          el("title", null, `${key}: ${percent(probability)}`),
        ),
      )
    ),
  );
}

export function bar(label: string, share: number, isChosen: boolean, figures?: string): VNode {
  const fill = el("i.span", { style: `left:0;width:${100 * share}%` });
  return el(
    `div.option.${isChosen ? "chosen" : ""}`,
    null,
    el("span", null, label),
    el("div.track", null, fill),
    el("span", { title: String(share) }, shareText(share)),
    figures && el("span.note", null, figures),
  );
}

/** An option's description, if it holds figures, as those of the simulated commands do. */
function figuresOf(question: Question | undefined, key: string): string | undefined {
  const description = question?.type === "choice" ? question.criteria[key] : undefined;
  const text = description instanceof Object ? pretty(description) : description;
  return text && /\d\.\d/.test(text) ? text : undefined;
}

function answerBars(
  answer: RecordedAnswer,
  twinPick: string | undefined,
  question: Question | undefined,
): ComponentChildren {
  const stated = (pick: string): string => `${pick} (no probabilities were given)`;
  if ("score" in answer) return `level ${decimal(answer.score)}`;
  if ("noul" in answer) {
    return answer.isStated ? stated(answer.noul ? "yes" : "no") : bar("yes", answer.noul, answer.noul >= 0.5);
  }
  if (!answer.probabilities) return [stated(answer.choice), el("div.note", null, figuresOf(question, answer.choice))];
  const ranked = answer.probabilities.map((share, i) => ({ key: answer.options[i], share })).sort((a, b) =>
    b.share - a.share
  );
  const shown = ranked.filter(({ key }, rank) => key === answer.choice || key === twinPick || rank < MAX_OPTIONS_SHOWN);
  const rest = ranked.filter((option) => !shown.includes(option));
  const bars = (options: typeof ranked): VNode[] =>
    options.map(({ key, share }) => bar(key, share, key === answer.choice, figuresOf(question, key)));
  return [
    bars(shown),
    rest.length > 0 && el("details", null, el("summary.note", null, count(rest.length, "more option")), bars(rest)),
  ];
}

export function answersPanel({ answers, twin, twinAnswered }: CallView, evidence?: Evidence): VNode {
  const questions = Object.entries(answers).map(([id, answer]) => {
    const own = twin?.[id];
    const beside = twinAnswered?.includes(id)
      ? el("span.badge.none", null, "answered by the twin")
      : own && el(`span.badge.${own.differs ? "bad" : "none"}`, null, `twin: ${own.pick}`);
    return el("div", null, el("h4", null, id, " ", beside), answerBars(answer, own?.pick, evidence?.questions[id]));
  });
  return el("div.answers", null, compass(answers), el("div.questions", null, questions));
}

/** JSON that breaks only what does not fit on a line, and never a list of numbers. */
export function pretty(value: unknown, indent = ""): string {
  const flat = JSON.stringify(value, null, 1).replace(/(?<=[[{])\n *|\n *(?=[\]}])/g, "").replace(/\n */g, " ");
  if (!(value instanceof Object) || flat.length <= INLINE_LENGTH) return flat;
  const isList = Array.isArray(value);
  if (isList && value.every((item) => typeof item === "number")) return flat;
  const inner = `${indent}  `;
  const lines = Object.entries(value).map(([key, item]) =>
    `${inner}${isList ? "" : `${JSON.stringify(key)}: `}${pretty(item, inner)}`
  );
  return `${isList ? "[" : "{"}\n${lines.join(",\n")}\n${indent}${isList ? "]" : "}"}`;
}

/** A costmap in a state's text is also drawn, with its symbols kept. */
function costmap(state: unknown): VNode | undefined {
  const rows = typeof state === "string" ? state.split("\n").filter((line) => /^[RG*#x+.?]{9,}$/.test(line)) : [];
  if (rows.length === 0 || rows.some(({ length }) => length !== rows.length)) return undefined;
  const cells = [...rows.join("")].map((symbol) => el(`i.${CELL_CLASSES[symbol] ?? ""}`, null, symbol));
  return el("div.costmap", { style: `grid-template-columns:repeat(${rows.length},1fr)`, "aria-hidden": true }, cells);
}

export function evidencePanel({ state, questions }: Evidence, pictures: readonly VNode[]): VNode {
  // A long, fixed legend would push what changes out of sight.
  const isLegend = ([, value]: [string, unknown]): boolean => typeof value === "string" && value.length > 400;
  const fields = state instanceof Object && !Array.isArray(state) ? Object.entries(state) : undefined;
  const shown = fields
    ? Object.fromEntries([...fields.filter((field) => !isLegend(field)), ...fields.filter(isLegend)])
    : state;
  return el(
    "div",
    null,
    pictures.length > 0 ? pictures : costmap(state),
    el("pre.state", null, typeof shown === "string" ? shown : pretty(shown)),
    el("details", null, el("summary", null, "Questions"), el("pre", null, pretty(questions))),
  );
}
