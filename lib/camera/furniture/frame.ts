import type { Kind, Piece } from "./piece.ts";

/** A piece by the coordinates of its edges: it runs from `-right` to `right`, `-front` to `front`, and 0 to `top`. */
export interface Frame extends Omit<Piece, "widthM" | "depthM" | "heightM"> {
  readonly right: number;
  readonly front: number;
  readonly top: number;
  /** A centimetre in metres, or less on a piece that is too small for details of the usual size. */
  readonly cm: number;
}

interface Design extends Omit<Kind, "build"> {
  /** Whether it fits itself to a round outline. Otherwise it stands within one, on a disc. */
  readonly canBeRound?: boolean;
}

/** The shares of its usual width, depth and height below which a piece's details shrink with it. */
const LEAST_SHARES = [0.55, 0.8, 0.75];

/** A kind whose builder works from a frame, and so need not allow for tiny pieces. */
export function framed({ canBeRound = false, ...kind }: Design, build: (frame: Frame) => void): Kind {
  return {
    ...kind,
    build({ widthM, depthM, heightM, ...piece }) {
      const isOnDisc = piece.isRound && !canBeRound;
      if (isOnDisc) {
        piece.shapes.lathe([0, 0], [[widthM / 2, 0], [widthM / 2, heightM / 50]], piece.color, { sides: 16 });
      }
      const share = isOnDisc ? Math.SQRT1_2 : 1;
      const sizeM = [share * widthM, share * depthM, heightM];
      const scale = Math.min(1, ...sizeM.map((lengthM, i) => lengthM / (LEAST_SHARES[i] * kind.sizeM[i])));
      const isRound = piece.isRound && canBeRound;
      build({ ...piece, isRound, right: sizeM[0] / 2, front: sizeM[1] / 2, top: heightM, cm: scale / 100 });
    },
  };
}
