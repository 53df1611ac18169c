import { useEffect, useState } from "preact/hooks";
import type { DecisionView } from "./report_types.ts";

export interface Scrubber {
  /** An index into the decisions; one past the last is the end of the episode. */
  readonly position: number;
  readonly timeS: number;
  readonly isPlaying: boolean;
  readonly goTo: (position: number) => void;
  readonly toggle: () => void;
  /** Goes to the next decision at which the twin would answer otherwise, and from the last round to the first. */
  readonly nextDisagreement: () => void;
}

const FRAME_MS = 40;
/** An episode plays for about this long, but never slower than real time. */
const PLAY_S = 12;

/** The playback position, which the arrow keys, the play button or the caller can move. */
export function useScrubber(
  decisions: readonly Pick<DecisionView, "timeS" | "disagrees">[],
  endS: number,
  firstPosition: number,
): Scrubber {
  const timeAt = (position: number): number => decisions[position]?.timeS ?? endS;
  const [playback, setPlayback] = useState({ position: firstPosition, timeS: timeAt(firstPosition), isPlaying: false });
  const at = (wanted: number, isPlaying = false): typeof playback => {
    const position = Math.max(0, Math.min(decisions.length, wanted));
    return { position, timeS: timeAt(position), isPlaying };
  };
  const toggle = (): void =>
    setPlayback((now) => now.position === decisions.length ? at(0, true) : { ...now, isPlaying: !now.isPlaying });

  const nextDisagreement = (): void =>
    setPlayback((now) => {
      const positions = decisions.flatMap(({ disagrees }, i) => disagrees ? [i] : []);
      return at(positions.find((position) => position > now.position) ?? positions[0] ?? now.position);
    });

  useEffect(() => {
    if (!playback.isPlaying) return;
    const timer = setInterval(() =>
      setPlayback((now) => {
        const timeS = now.timeS + FRAME_MS / 1000 * Math.max(1, endS / PLAY_S);
        return timeS >= endS
          ? at(decisions.length)
          : { ...now, timeS, position: decisions.findLastIndex((decision) => decision.timeS <= timeS) };
      }), FRAME_MS);
    return () => clearInterval(timer);
  }, [playback.isPlaying]);

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const by = ({ ArrowLeft: -1, ArrowRight: 1 } as Record<string, number>)[event.key];
      const isToggle = event.key === " " && !(event.target as Element).matches("button, summary");
      const isJump = event.key.toLowerCase() === "d";
      if (event.altKey || event.metaKey || event.ctrlKey || !(by || isToggle || isJump)) return;
      event.preventDefault();
      if (isToggle) toggle();
      else if (isJump) nextDisagreement();
      else setPlayback((now) => at(now.position + by * (event.shiftKey ? 10 : 1)));
    };
    // With the focus left on what the pointer pressed, space would press it again rather than play.
    const onClick = ({ detail, target }: MouseEvent): void => {
      if (detail > 0) (target as Element).closest<HTMLElement>("button, summary")?.blur();
    };
    const listening = new AbortController();
    document.addEventListener("keydown", onKey, { signal: listening.signal });
    document.addEventListener("click", onClick, { signal: listening.signal });
    return () => listening.abort();
  }, []);

  return { ...playback, goTo: (position) => setPlayback(at(position)), toggle, nextDisagreement };
}
