/** What a scene may hold. Each is well above real buildings, and is checked before any work on the scene. */
export const SCENE_LIMITS = {
  obstacles: 10_000,
  points: 200_000,
  movers: 500,
  cases: 10_000,
  rooms: 4_000,
  roomPoints: 1_000,
  items: 10_000,
  legs: 100,
  targets: 1000,
  goalDepth: 20,
  requestLength: 2_000,
  gridCells: 25_000_000,
  gridEdges: 400_000,
  sideM: 2_000,
  coordinateM: 10_000_000,
  beams: 4_096,
  timeLimitS: 36_000,
  steps: 1_000_000,
  /** The movers times the steps of a case's time limit. */
  moverPositions: 20_000_000,
} as const;
