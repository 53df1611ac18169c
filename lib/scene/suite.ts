/** A scene file's path or URL, or scene data. In a suite's file, paths are relative to that file. */
export type SceneSource = string | URL | object;

/**
 * `defineSuite` takes these fields, which say which scenes and cases to drive.
 *
 * @reference Suites
 */
export interface Suite {
  /** One line for `list`. */
  readonly description?: string;
  /**
   * A list, or a generator function that makes scenes one at a time. Each is scene data, or the path of a file in any
   * format that naveval imports, relative to the suite's file.
   */
  readonly scenes: Iterable<SceneSource> | (() => Iterable<SceneSource> | AsyncIterable<SceneSource>);
  /** Makes a scene's data from any seed. `mcp` then draws each episode from a secret seed, in place of `scenes`. */
  readonly sceneFor?: (seed: number) => object;
  /** Keeps only the cases with one of these tags. */
  readonly tags?: readonly string[];
}

/** Adds types to a suite and changes nothing. */
export function defineSuite(suite: Suite): Suite {
  return suite;
}
