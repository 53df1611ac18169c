import { useEffect, useState } from "preact/hooks";
import type { DecisionView } from "./report_types.ts";

export interface Scrubber {
  /** A place in the decisions; one past the last is the end of the episode. */
  readonly place: number;
  readonly timeS: number;
  readonly isPlaying: boolean;
  readonly goTo: (place: number) => void;
  readonly toggle: () => void;
}

const FRAME_MS = 40;
/** An episode plays for about this long, and never slower than life. */
const PLAY_S = 12;

/** The moment on show, moved by the arrow keys, by play, or by the caller. */
export function useScrubber(decisions: readonly DecisionView[], endS: number, firstPlace: number): Scrubber {
  const timeAt = (place: number): number => decisions[place]?.timeS ?? endS;
  const [moment, setMoment] = useState({ place: firstPlace, timeS: timeAt(firstPlace), isPlaying: false });
  const at = (wanted: number, isPlaying = false): typeof moment => {
    const place = Math.max(0, Math.min(decisions.length, wanted));
    return { place, timeS: timeAt(place), isPlaying };
  };
  const toggle = (): void =>
    setMoment((now) => now.place === decisions.length ? at(0, true) : { ...now, isPlaying: !now.isPlaying });

  useEffect(() => {
    if (!moment.isPlaying) return;
    const timer = setInterval(() =>
      setMoment((now) => {
        const timeS = now.timeS + FRAME_MS / 1000 * Math.max(1, endS / PLAY_S);
        return timeS >= endS
          ? at(decisions.length)
          : { ...now, timeS, place: decisions.findLastIndex((decision) => decision.timeS <= timeS) };
      }), FRAME_MS);
    return () => clearInterval(timer);
  }, [moment.isPlaying]);

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const by = ({ ArrowLeft: -1, ArrowRight: 1 } as Record<string, number>)[event.key];
      const isToggle = event.key === " " && !(event.target as Element).matches("button, summary");
      if (event.altKey || event.metaKey || !(by || isToggle)) return;
      event.preventDefault();
      if (isToggle) toggle();
      else setMoment((now) => at(now.place + by * (event.shiftKey ? 10 : 1)));
    };
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);

  return { ...moment, goTo: (place) => setMoment(at(place)), toggle };
}
