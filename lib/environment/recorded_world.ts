import { AT_REST, type MovingDisc, type Scan, toPose } from "../geometry/mod.ts";
import { moversOf, type Step } from "../recording/mod.ts";
import type { Scene } from "../scene/mod.ts";
import type { World, WorldState } from "../world/mod.ts";

/** A world that goes where a recording went, whatever it is commanded. */
export class RecordedWorld implements World {
  state: WorldState;
  scan: Scan | undefined;
  readonly #scene: Scene;
  readonly #steps: readonly Step[];
  #index = 0;
  #anglesRad: readonly number[] = [];

  constructor(scene: Scene, steps: readonly Step[]) {
    this.#scene = scene;
    this.#steps = steps;
    this.state = this.#read();
  }

  get isVetoed(): boolean {
    return this.#steps[this.#index].isVetoed === true;
  }

  step(): void {
    this.#index++;
    this.state = this.#read();
  }

  #read(): WorldState {
    const { timeS, pose, sensedPose, contact, scan } = this.#steps[this.#index];
    this.#anglesRad = scan?.anglesRad ?? this.#anglesRad;
    this.scan = scan && { ...scan, anglesRad: this.#anglesRad, mount: this.#scene.robot.lidar.mount };
    return {
      timeS,
      pose: toPose(pose),
      sensedPose: sensedPose && toPose(sensedPose),
      velocity: AT_REST,
      contact,
      movers: this.#movers(),
    };
  }

  /** A recording keeps only their positions, so their velocities are those of the last step. */
  #movers(): MovingDisc[] {
    const { movers, stepS } = this.#scene;
    const before = moversOf(this.#steps[Math.max(0, this.#index - 1)]);
    return moversOf(this.#steps[this.#index]).map(([x, y], i) => {
      const [lastX, lastY] = before[i] ?? [x, y];
      return { x, y, radiusM: movers[i].radiusM, velocityMps: [(x - lastX) / stepS, (y - lastY) / stepS] };
    });
  }
}
