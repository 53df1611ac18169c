import { scaleVelocity, type Velocity } from "../../geometry/mod.ts";
import { quote } from "../../input/mod.ts";
import type { Case } from "../../scene/mod.ts";
import { type LinkHooks, RobotLink } from "../robot_link.ts";
import type { LcmSettings } from "../settings/mod.ts";
import { type BusSocket, openBus } from "./bus.ts";
import { readPacket, readPose, twistPacket } from "./messages.ts";

const MAX_CHANNELS_LISTED = 12;

/** A channel's name with no type and no leading slash. */
function topicOf(channel: string): string {
  return channel.replace(/^\/|#.*/g, "");
}

/**
 * A dimos stack on its LCM bus. A channel may be named with or without its type, as in
 * `/odom#geometry_msgs.PoseStamped`. To drive DimSim over its bus with no stack, give `--lcm --lcm-cmd /cmd_vel
 * --lcm-speed-scale 0.333`, as it triples each command in the apartment. The robot then starts where it stands, and
 * nothing checks the scene.
 *
 * @reference External robots
 */
export class LcmLink extends RobotLink {
  readonly flag = "--lcm";
  readonly commandAdvice: string;
  readonly #settings: LcmSettings;
  readonly #channelsHeard = new Set<string>();
  #socket: BusSocket | undefined;
  #sequence = 0;

  constructor(settings: LcmSettings, hooks: LinkHooks) {
    super(settings, hooks);
    this.#settings = settings;
    this.commandAdvice =
      `check that the stack listens on ${settings.cmd} (--lcm-cmd), which takes a MovementManager in its blueprint, and that ${settings.odom} is its pose (--lcm-odom)`;
  }

  async prepare(testCase: Case): Promise<void> {
    const { url } = this.#settings;
    this.#socket ??= await openBus(url, (bytes) => this.#hear(bytes));
    await this.awaitFreshOdometry(() => {
      if (this.#channelsHeard.size === 0) {
        return `: nothing was heard on ${url}. dimos speaks Zenoh by default, so start it with DIMOS_TRANSPORT=lcm`;
      }
      const channels = [...this.#channelsHeard].map(quote).join(", ");
      return `: it must carry PoseStamped or Odometry (--lcm-odom), and the bus has ${channels}`;
    });
    this.settleFrame(testCase, false);
  }

  send(command: Velocity): void {
    const { cmd, speedScale } = this.#settings;
    this.#socket?.send(twistPacket(cmd, this.#sequence++, scaleVelocity(command, speedScale)));
  }

  protected close(): void {
    this.#socket?.close();
  }

  #hear(bytes: Uint8Array): boolean {
    const packet = readPacket(bytes);
    if (packet && this.#channelsHeard.size < MAX_CHANNELS_LISTED) this.#channelsHeard.add(packet.channel);
    const pose = packet && topicOf(packet.channel) === topicOf(this.#settings.odom) && readPose(packet.payload);
    if (pose) this.hearOdometry(pose);
    return Boolean(pose);
  }
}
