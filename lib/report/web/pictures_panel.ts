import { h, type VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { decimal } from "../tables/format.ts";
import { answersPanel } from "./decision.ts";
import { el } from "./dom.ts";
import type { CallView, DecisionView } from "./report_types.ts";
import { replyText, type SentPicture } from "./sent_pictures.ts";

/** The address of a picture, by its name in the episode's folder. Undefined while that is being worked out. */
export type SourceOf = (file: string) => string | undefined;

export function pngSource(base64: string): string {
  return `data:image/png;base64,${base64}`;
}

/** A picture that is not in the page comes from the run folder, which a page that was moved has lost. */
function Picture({ src, alt }: { src?: string; alt: string }): VNode {
  const [lost, setLost] = useState<string>();
  if (src === undefined) return el("span.sent");
  if (lost === src) return el("span.sent.note", { title: decodeURIComponent(src) }, "Only in the run folder");
  return el("img.sent", { src, alt, loading: "lazy", onError: () => setLost(src) });
}

export function picturesOfCall({ pictures = [] }: CallView, sourceOf: SourceOf): VNode[] {
  return pictures.map((file) => h(Picture, { src: sourceOf(file), alt: "The picture that was sent" }) as VNode);
}

/** A conversation may send one file at several turns. */
function keyOf({ call, file }: SentPicture): string {
  return `${call.attempt} ${file}`;
}

interface PanelProps {
  readonly pictures: readonly SentPicture[];
  readonly sourceOf: SourceOf;
  /** The index of the decision on show. */
  readonly now: number;
  readonly goTo?: (decision: DecisionView) => void;
  readonly note?: string;
}

/** The latest picture that was sent, with its answer, over a strip of them all. */
export function PicturesPanel({ pictures, sourceOf, now, goTo, note }: PanelProps): VNode {
  const [picked, setPicked] = useState<{ key: string; at: number }>();
  const strip = useRef<HTMLElement>(null);
  // A decision may send several, so a click chooses among them until the replay moves on.
  const shown = pictures.find((one) => keyOf(one) === picked?.key && now === picked.at) ??
    pictures.findLast(({ decision }) => decision.index <= now);
  useEffect(() => {
    const own = strip.current!.querySelector<HTMLElement>("[aria-current=true]");
    strip.current!.scrollLeft = own ? own.offsetLeft - (strip.current!.clientWidth - own.clientWidth) / 2 : 0;
  }, [shown && keyOf(shown)]);
  const thumbnail = (picture: SentPicture): VNode => {
    const { file, decision, call } = picture;
    const onClick = (): void => {
      setPicked({ key: keyOf(picture), at: goTo ? decision.index : now });
      goTo?.(decision);
    };
    const title = `${decimal(decision.timeS, 1)} s: ${replyText(call)}`;
    return el(
      `button.${decision.index > now ? "later" : ""}`,
      { key: keyOf(picture), onClick, title, "aria-current": picture === shown },
      h(Picture, { src: sourceOf(file), alt: "" }),
      el("span", null, replyText(call)),
    );
  };
  const place = shown
    ? `${pictures.indexOf(shown) + 1} of ${pictures.length}, at ${decimal(shown.decision.timeS, 1)} s`
    : `none yet, of ${pictures.length}`;
  return el(
    "section.pictures",
    null,
    el("h2", null, "Pictures sent", el("span.note", null, ` · ${place}`)),
    el(
      "div.latest",
      null,
      h(Picture, { src: shown && sourceOf(shown.file), alt: "The picture that was sent" }),
      shown && (shown.call.turn ? el("div.words", null, replyText(shown.call)) : answersPanel(shown.call)),
    ),
    el("nav.strip", { ref: strip, "aria-label": "Pictures sent" }, pictures.map(thumbnail)),
    note && el("p.note", null, note),
  );
}
