import type { Kind, Piece } from "./piece.ts";
import type { Span } from "./shapes.ts";

export const CHROME = 0x8f98a1;
export const PORCELAIN = 0xfcfcfb;
export const CARDBOARD = 0xb0804c;

/** A kind that is drawn at its usual size. */
export interface Design extends Kind {
  /** Whether it is drawn within a circle. Otherwise, in a round outline, it stands on a disc. */
  readonly isRound?: boolean;
  /** Whether its builder can make any width from `NARROWEST_M` to `WIDEST_M`, as by adding doors. */
  readonly hasAnyWidth?: boolean;
}

const NARROWEST_M = 0.4;
const WIDEST_M = 12;

/** A kind whose design is stretched to each piece's size, so that no size can break it or take it past its outline. */
export function stretched({ isRound = false, hasAnyWidth = false, ...kind }: Design): Kind {
  const [usualWidthM, depthM, heightM] = kind.sizeM;
  const build = (piece: Piece): void => {
    const isOnDisc = piece.isRound && !isRound;
    if (isOnDisc) {
      piece.shapes.lathe([0, 0], [[piece.widthM / 2, 0], [piece.widthM / 2, piece.heightM / 50]], piece.color, {
        sides: 16,
      });
    }
    const share = isOnDisc ? Math.SQRT1_2 : 1;
    const widthM = hasAnyWidth ? Math.min(WIDEST_M, Math.max(NARROWEST_M, share * piece.widthM)) : usualWidthM;
    const shapes = piece.shapes.scaled([
      share * piece.widthM / widthM,
      share * piece.depthM / depthM,
      piece.heightM / heightM,
    ]);
    kind.build({ ...piece, shapes, widthM, depthM, heightM });
  };
  return { ...kind, build };
}

/** The middles of so many equal parts of a span. */
export function spaced([from, to]: Span, count: number): number[] {
  return Array.from({ length: count }, (_, i) => from + (to - from) * (i + 0.5) / count);
}
