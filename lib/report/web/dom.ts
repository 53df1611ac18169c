/// <reference lib="dom" />
import { type ComponentChildren, h, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Result } from "../../grade/mod.ts";
import { causeText } from "../tables/format.ts";
import type { Table } from "../tables/table.ts";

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

export function dot(colour: string): VNode {
  return el("span.dot", { style: `background:${colour}` });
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

export function notesOf(notes: readonly string[] = []): VNode[] {
  return notes.map((note) => el(note.startsWith("Warning") ? "p.warning" : "p.note", null, note));
}

export function tableSection({ title, header, rows, notes, listings = [] }: Table): VNode {
  const nameAt = (i: number): string => rows[i][0] || (i > 0 ? nameAt(i - 1) : "");
  const labelled = rows.map(([, ...rest], i) => [armLabel(nameAt(i)), ...rest]);
  return el(
    "section",
    null,
    el("h2", null, title),
    tableOf(header, labelled, "figures.cards", header),
    notesOf(notes),
    listings.map((lines) => el("pre", null, lines.join("\n"))),
  );
}

export function pageHeader(title: ComponentChildren, facts: string): VNode {
  const switchTheme = (): void => {
    const { style } = document.documentElement;
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
  };
  return el(
    "header",
    null,
    el("div", null, el("h1", null, title), el("p.note", null, facts)),
    el("button", { onClick: switchTheme }, "Light / dark"),
  );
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
