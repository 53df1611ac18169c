/// <reference lib="dom" />
import { type ComponentChildren, h, type VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Result } from "../../grade/mod.ts";
import { causeText } from "../tables/format.ts";
import type { Incomplete } from "../tables/incomplete.ts";
import type { ArmLook } from "./plan_types.ts";

const THEME_KEY = "naveval-theme";

/** An element from a tag with classes, as in `"p.note"`. Preact writes children as text, so no label becomes markup. */
export function el(name: string, attributes?: Record<string, unknown> | null, ...children: ComponentChildren[]): VNode {
  const [tag, ...classes] = name.split(".");
  return h(tag, { class: classes.filter(Boolean).join(" ") || undefined, ...attributes }, ...children) as VNode;
}

export function inputValue(event: Event): string {
  return (event.target as HTMLInputElement).value;
}

export function readBlock<T>(id: string): T {
  return JSON.parse(document.getElementById(id)!.textContent!);
}

/** Unpacks a block of the page. Undefined until it is ready, and for no id. */
export function usePacked<T>(id: string | undefined): T | undefined {
  const [opened, setOpened] = useState<{ id: string; data: T }>();
  useEffect(() => {
    let isWanted = true;
    if (id === undefined) return;
    const bytes = Uint8Array.from(atob(readBlock(id)), (letter) => letter.charCodeAt(0));
    new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json()
      .then((data) => isWanted && setOpened({ id, data }));
    return () => {
      isWanted = false;
    };
  }, [id]);
  return opened && opened.id === id ? opened.data : undefined;
}

/** A name that may wrap before each of its parts. */
export function armLabel(name: string): VNode {
  return el("span.arm", null, name.split(/(?=[@+])/).map((part) => [part, el("wbr")]));
}

/** An arm's printed name, after a sample of its trail. */
export function armKey({ label, colour, dashes }: ArmLook): VNode {
  const sample = el("path", {
    d: "M2 5H32",
    stroke: colour,
    "stroke-dasharray": dashes?.map((dash) => 10 * dash).join(" "),
  });
  return el("span.key", null, el("svg", { viewBox: "0 0 34 10", "aria-hidden": true }, sample), armLabel(label));
}

export function tableOf(
  header: readonly ComponentChildren[],
  rows: readonly (readonly ComponentChildren[])[],
  classes = "",
  /** On a narrow screen a row becomes a card, in which each cell shows its column's name. */
  labels: readonly string[] = [],
): VNode {
  return el(
    "div.scroll",
    null,
    el(
      `table.${classes}`,
      null,
      el("thead", null, el("tr", null, header.map((cell) => el("th", { scope: "col" }, cell)))),
      el(
        "tbody",
        null,
        rows.map((row) => el("tr", null, row.map((cell, i) => el("td", { "data-label": labels[i] }, cell)))),
      ),
    ),
  );
}

/** A browser can be set to refuse storage. The theme then lasts until a reload. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

function ThemeButton(): VNode {
  const { style } = document.documentElement;
  useLayoutEffect(() => withStorage((storage) => style.colorScheme = storage.getItem(THEME_KEY) ?? ""), []);
  const onClick = (): void => {
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
    withStorage((storage) => storage.setItem(THEME_KEY, style.colorScheme));
  };
  return el("button", { onClick }, "Light / dark");
}

export function pageHeader(title: ComponentChildren, facts: string): VNode {
  return el("header", null, el("div", null, el("h1", null, title), el("p.note", null, facts)), h(ThemeButton, null));
}

export function outcomeBadge({ outcome, cause, driftM }: Pick<Result, "outcome" | "cause" | "driftM">): VNode {
  const text = outcome.replace("_", " ");
  const failureTone = outcome === "error" ? "none" : "bad";
  return el(
    `span.badge.${outcome === "arrived" ? "good" : failureTone}`,
    null,
    cause && causeText(cause) !== text ? `${text}: ${causeText(cause, driftM)}` : text,
  );
}

/** What a run lacks, and the command that carries it on, which one click selects. */
export function incompleteBanner({ note, command }: Incomplete): VNode {
  return el("div.warning", { role: "alert" }, el("p", null, note), command && el("pre.command", null, command));
}
