import { sum } from "./descriptive.ts";

/**
 * A calibration shows whether a model's probabilities say how often it is right. It needs
 * {@link LEAST_CALIBRATED_ANSWERS} probabilities.
 * @reference summary.json: inner objects
 */
export interface Calibration {
  /** `calibrated` where the error is at most {@link MOST_CALIBRATION_ERROR}, or within what chance would give. */
  readonly verdict: "calibrated" | "overconfident" | "underconfident";
  /** The expected calibration error: the mean gap between `confidence` and `accuracy`. */
  readonly error: number;
  /** Answers in ten groups by the model's probability for its pick, beside how often that pick was right. */
  readonly bins: readonly { readonly count: number; readonly confidence: number; readonly accuracy: number }[];
}

type Bin = Calibration["bins"][number];

const LEAST_CALIBRATED_ANSWERS = 20;
const MOST_CALIBRATION_ERROR = 0.1;

/** The tenth of the range from 0 to 1 that a probability falls in. */
export function binOf(probability: number): number {
  return Math.min(9, Math.floor(10 * probability));
}

/** Null with too few answers. */
export function calibrationOf(given: readonly Bin[]): Calibration | null {
  const bins = given.toSorted((a, b) => a.confidence - b.confidence);
  const answers = sum(bins.map(({ count }) => count));
  if (answers < LEAST_CALIBRATED_ANSWERS) return null;
  const average = (value: (bin: Bin) => number): number => sum(bins.map((bin) => bin.count * value(bin))) / answers;
  const error = average(({ confidence, accuracy }) => Math.abs(confidence - accuracy));
  const chance = average(({ confidence, count }) => 2 * Math.sqrt(Math.max(0, confidence * (1 - confidence)) / count));
  const lean = average(({ confidence, accuracy }) => confidence - accuracy) > 0 ? "overconfident" : "underconfident";
  return { verdict: error <= Math.max(MOST_CALIBRATION_ERROR, chance) ? "calibrated" : lean, error, bins };
}

/** In words. A large error that chance could explain is no sign of good calibration. */
export function calibrationText({ verdict, error }: Calibration): string {
  const isUnclear = verdict === "calibrated" && error > MOST_CALIBRATION_ERROR;
  return `${isUnclear ? "too few to tell" : verdict} (off by ${error.toFixed(2)})`;
}
