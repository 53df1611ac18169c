import { clamp, Lidar, type Scan } from "../geometry/mod.ts";
import { normal, randomStream } from "../random/mod.ts";
import { layoutOf } from "../scene/mod.ts";
import type { Moment, Sensor, SensorSetup } from "./sensor.ts";

/** An episode's lidar. It is cast once for each observation, however many channels read it. */
class Sweeper {
  readonly #setup: SensorSetup;
  readonly #lidar: Lidar;
  #moment: Moment | undefined;
  #scan!: Scan;

  constructor(setup: SensorSetup) {
    const { scene } = setup.task;
    this.#setup = setup;
    this.#lidar = new Lidar(scene.robot.lidar, layoutOf(scene).solids, setup.needs.includes("seen"));
  }

  /** For each beam of the last scan, the index of what it hit among the layout's blocking obstacles. */
  get owners(): Lidar["owners"] {
    return this.#lidar.owners;
  }

  scanAt(moment: Moment): Scan {
    if (moment !== this.#moment) {
      this.#scan = this.#withNoise(this.#lidar.scan(moment.pose, moment.movers), moment.timeS);
    }
    this.#moment = moment;
    return this.#scan;
  }

  /** Drawn by the time, so that a shadow sees the very scan that the agent saw. */
  #withNoise(scan: Scan, timeS: number): Scan {
    const { task: { scene, testCase }, seed } = this.#setup;
    const { noise } = scene.robot;
    if (!noise) return scan;
    const random = randomStream(seed, scene.id, testCase.id, "lidar", timeS);
    const { maxRangeM } = scan;
    const rangesM = scan.rangesM.map((rangeM) =>
      rangeM >= maxRangeM || random() < noise.dropoutRate
        ? maxRangeM
        : clamp(rangeM + noise.rangeM * normal(random), 0, maxRangeM)
    );
    return { ...scan, rangesM };
  }
}

const sweepers = new WeakMap<SensorSetup, Sweeper>();

export function sweeperOf(setup: SensorSetup): Sweeper {
  return sweepers.getOrInsertComputed(setup, () => new Sweeper(setup));
}

export const scan: Sensor<Scan> = (setup) => {
  const sweeper = sweeperOf(setup);
  return { read: (moment) => moment.ownScan ?? sweeper.scanAt(moment) };
};
