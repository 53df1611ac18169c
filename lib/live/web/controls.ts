import type { VNode } from "preact";
import { decimal } from "../../report/tables/format.ts";
import { el, inputValue, readBlock } from "../../report/web/dom.ts";
import type { ControlChanges, LiveState } from "./live_types.ts";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 32];

function send(changes: ControlChanges): void {
  fetch("/control", { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(changes) })
    // The stream of events notices a lost server, and says so.
    .catch(() => {});
}

export function playbackControls({ controls, moment, episode }: LiveState, disabled: boolean): VNode {
  const { isPaused = false, speed = 1 } = controls ?? {};
  const onChange = (event: Event): void => send({ speed: Number(inputValue(event)) });
  const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b).map((value) =>
    el("option", { value }, `${value}×`)
  );
  return el(
    "div.controls.bar",
    null,
    el(
      "button.play",
      { disabled, onClick: () => send({ isPaused: !isPaused }) },
      isPaused && !disabled ? "Resume" : "Pause",
    ),
    !episode?.isExternal && [
      el("select", { disabled, "aria-label": "Speed", value: speed, onChange }, speeds),
      el("button", { disabled, onClick: () => send({ skips: true }) }, "Skip episode"),
    ],
    el("span.time", null, `${decimal(moment?.timeS ?? 0, 1)} s`),
  );
}

export function operator({ instruction, episode }: LiveState, disabled: boolean): VNode {
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    const field = (event.target as HTMLFormElement).querySelector("input")!;
    if (field.value.trim()) send({ instruction: field.value });
    field.value = "";
  };
  const field = el("input", {
    type: "text",
    name: "instruction",
    disabled,
    maxLength: 2000,
    placeholder: "An instruction for the next question",
    "aria-label": "Instruction",
  });
  const choices = Object.entries({ ...readBlock<Record<string, string>>("presets"), clear: "" })
    .map(([name, text]) => el("button", { disabled, title: text, onClick: () => send({ instruction: text }) }, name));
  return el(
    "section.operator",
    null,
    el("h2", null, "Operator"),
    el("form.controls", { onSubmit }, field, el("button.primary", { disabled }, "Send")),
    el("div.controls", null, choices),
    el("p.note", { role: "status" }, instruction ? `In force: ${instruction}` : "No instruction is in force."),
    episode?.asksModel === false && el("p.note", null, "This agent asks no model, so instructions do not reach it."),
  );
}
