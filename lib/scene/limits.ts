/**
 * The most that a scene may hold. Each limit is well above real buildings, and is checked before any work on the scene.
 *
 * @reference Scenes
 */
export const SCENE_LIMITS = {
  /** Obstacles. */
  obstacles: 10_000,
  /** Points in all outlines. */
  points: 200_000,
  /** Movers. */
  movers: 500,
  /** Cases. */
  cases: 10_000,
  /** Rooms. */
  rooms: 4_000,
  /** Points in a room's outline. */
  roomPoints: 1_000,
  /** Items. */
  items: 10_000,
  /** Legs in a case. */
  legs: 100,
  /** Targets in a leg. */
  targets: 1000,
  /** Levels of nesting in a case's `goal`. */
  goalDepth: 20,
  /** Characters in a request. */
  requestLength: 2_000,
  /** Cells in a grid. */
  gridCells: 25_000_000,
  /** Straight edges in all grids. */
  gridEdges: 400_000,
  /** A side of the bounds. */
  sideM: 2_000,
  /** A coordinate. */
  coordinateM: 10_000_000,
  /** A lidar's beams. */
  beams: 4_096,
  /** A case's time limit. */
  timeLimitS: 36_000,
  /** Steps in an episode. */
  steps: 1_000_000,
  /** The movers times the steps of a case's time limit. */
  moverPositions: 20_000_000,
} as const;
