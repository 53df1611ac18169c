import { quote, refuse } from "../../input/mod.ts";
import { type Weights, weightsChange } from "../../model/mod.ts";
import type { RunFolder } from "../../recording/mod.ts";

/** Notes in `run.json` what an `hf:` model has loaded, and refuses weights other than those that began the run. */
export function recordWeights(run: RunFolder, model: string, loaded: Weights): void {
  const { manifest } = run;
  const earlier = manifest.weights?.[model];
  if (!earlier) return run.update({ ...manifest, weights: { ...manifest.weights, [model]: loaded } });
  const change = weightsChange(earlier, loaded);
  if (change) refuse(`resume ${quote(run.path)} with ${quote(model)}`, change);
}
