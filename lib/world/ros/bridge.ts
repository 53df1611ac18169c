import { Ros, Service, Topic } from "roslib";
import {
  AT_REST,
  norm,
  type Pose,
  type PoseTuple,
  RAD_PER_DEG,
  type Scan,
  type Velocity,
  wrapRad,
} from "../../geometry/mod.ts";
import { explain, messageOf, quote } from "../../input/mod.ts";
import {
  compose,
  type FramedPlacement,
  frameThatPuts,
  isSceneFrame,
  poseMessageSchema,
  transformsOf,
} from "../../ros_messages/mod.ts";
import type { Case } from "../../scene/mod.ts";
import { type LinkHooks, type Received, RobotLink } from "../robot_link.ts";
import type { RosSettings } from "../settings/mod.ts";
import { WorldLost } from "../world.ts";
import { commandMessage, readScan, typeName } from "./messages.ts";

const RESUBSCRIBE_MS = 500;
const SCAN_WAIT_S = 0.5;
/**
 * If no scan has arrived for this long, one is cast from the scene.
 *
 * @reference External robots
 */
const SCAN_STALE_MS = 1000;
const FRAME_WAIT_S = 1.5;
/** A stack may answer a reset before its odometry shows it. */
const SETTLE_S = 0.3;
/**
 * A reset that leaves the robot further than this, or {@link RESET_TOLERANCE_RAD} rad, from the case's start earns a
 * warning. The run stops if `/tf` or `/amcl_pose` puts it this far from where the first reset did.
 *
 * @reference External robots
 */
const RESET_TOLERANCE_M = 0.5;
const RESET_TOLERANCE_RAD = 0.5;

/**
 * An external robot behind rosbridge. ROS 1 is told from ROS 2 by the odometry's stamp, which a TwistStamped carries
 * too. A reset is called with an empty request. The anchor is set before the first episode of each command, and again
 * after each reset, so the two together take only cases that share a start. rosbridge 0.11.17 logs a harmless error if
 * `/scan` does not exist.
 *
 * @reference External robots
 */
export class Bridge extends RobotLink {
  readonly flag = "--ros";
  readonly commandAdvice: string;
  readonly #settings: RosSettings;
  readonly #ros = new Ros();
  readonly #subscriptions = new Map<string, Topic<unknown>>();
  #scan: Received<unknown> | undefined;
  #commands: Topic<object> | undefined;
  #isOpening = false;
  #odometryError = "";
  /** Where the first reset left the robot. */
  #resetPose: Pose | undefined;

  constructor(settings: RosSettings, hooks: LinkHooks) {
    super(settings, hooks);
    this.#settings = settings;
    const twistType = settings.stamped ? "TwistStamped" : "Twist";
    this.commandAdvice = `check that the stack listens on ${settings.cmd} (--ros-cmd), ` +
      `that it takes ${twistType} there (--ros-stamped), and that ${settings.odom} is its pose (--ros-odom)`;
    this.#ros.on("close", () => this.#lose()).on("error", () => {});
  }

  async prepare(testCase: Case): Promise<void> {
    const { reset, anchor } = this.#settings;
    if (!this.#isOpening) await this.#connect();
    // The first message also has the stack connect to the command topic before a real command is due.
    this.send(AT_REST);
    if (reset) await this.#callReset(reset);
    await this.waitUntil(() => false, SETTLE_S);
    await this.waitUntil(() => this.#scan !== undefined, SCAN_WAIT_S);
    await this.waitUntil(() => anchor || this.isInSceneFrame, FRAME_WAIT_S);
    await this.#awaitMessages();
    this.settleFrame(testCase, reset !== undefined);
    if (reset) this.#checkReset(testCase);
  }

  override scan(mount: PoseTuple): Scan | undefined {
    const scan = this.#scan;
    return scan && performance.now() - scan.atMs < SCAN_STALE_MS ? readScan(scan.message, mount) : undefined;
  }

  send(command: Velocity): void {
    if (this.#ros.isConnected) this.#commands?.publish(commandMessage(command, this.#settings, this.odometry!.message));
  }

  protected close(): void {
    this.#ros.close();
  }

  #lose(): void {
    this.lostReason = `${this.odometry ? "Lost the link to" : "Cannot reach"} rosbridge at ${this.#settings.url}`;
  }

  async #connect(): Promise<void> {
    const { url, cmd, stamped, waitS, anchor } = this.#settings;
    this.#isOpening = true;
    await this.#ros.connect(url).catch(() => this.#lose());
    if (!await this.waitUntil(() => this.#ros.isConnected, waitS)) {
      throw new WorldLost(`Cannot reach rosbridge at ${url} within ${waitS} s`);
    }
    await this.#awaitMessages();
    const { message } = this.odometry!;
    const messageType = typeName("geometry_msgs", "msg", stamped ? "TwistStamped" : "Twist", message);
    this.#commands = new Topic({ ros: this.#ros, name: cmd, messageType, queue_size: 1, reconnect_on_close: false });
    if (!anchor && !this.isInSceneFrame) this.#followLocalization(message);
  }

  #awaitMessages(): Promise<void> {
    const { odom, scan } = this.#settings;
    let askedMs = -Infinity;
    return this.awaitFreshOdometry(() => this.#odometryError, () => {
      // With no type named, either kind of pose will do; but rosbridge then refuses a topic that is not yet published.
      if (performance.now() - askedMs <= RESUBSCRIBE_MS) return;
      if (!this.odometry) this.#subscribe(odom, (message) => this.#onOdometry(message));
      if (!this.#scan) {
        this.#subscribe(scan, (message) => {
          this.#scan = { message, atMs: performance.now() };
        });
      }
      askedMs = performance.now();
    });
  }

  /** AMCL's pose comes only now and then, so the odometry carries the robot on from each. */
  #followLocalization(odometry: FramedPlacement): void {
    for (const topic of ["/tf", "/tf_static"]) {
      const onTransforms = (message: unknown): void => transformsOf(message).forEach((one) => this.frames.add(one));
      this.#subscribe(topic, onTransforms, typeName("tf2_msgs", "msg", "TFMessage", odometry));
    }
    this.#subscribe("/amcl_pose", (message) => {
      const { data } = poseMessageSchema.safeParse(message);
      const frame = data && this.frames.locate(data.frame);
      if (frame) this.odometryFrame = frameThatPuts(this.odometry!.message, compose(frame, data));
    }, typeName("geometry_msgs", "msg", "PoseWithCovarianceStamped", odometry));
  }

  async #callReset(name: string): Promise<void> {
    const { waitS } = this.settings;
    const serviceType = typeName("std_srvs", "srv", "Empty", this.odometry!.message);
    let failure: string | undefined;
    let isDone = false;
    const refuse = (reason: unknown): void => {
      failure = messageOf(reason).slice(0, 300);
    };
    new Service<object, { success?: boolean; message?: string } | undefined>({ ros: this.#ros, name, serviceType })
      .callService(
        {},
        (reply) => {
          if (reply?.success === false) refuse(reply.message ?? "it says so");
          else isDone = true;
        },
        refuse,
        waitS,
      );
    await this.waitUntil(() => isDone || failure !== undefined, waitS);
    if (!isDone) {
      throw new WorldLost(`The reset service ${quote(name)} failed: ${failure ?? `no answer within ${waitS} s`}`);
    }
  }

  #checkReset({ id, start: [x, y, yawRad] }: Case): void {
    const { pose } = this;
    this.#resetPose ??= pose;
    const strayM = norm(pose.x - this.#resetPose.x, pose.y - this.#resetPose.y);
    const isLocalized = !isSceneFrame(this.odometry!.message.frame, this.settings.frame) && !this.settings.anchor;
    if (isLocalized && strayM > RESET_TOLERANCE_M) {
      throw new WorldLost(
        `After --ros-reset the robot seems ${strayM.toFixed(1)} m from where the first reset put it, so its ` +
          `localization may not have followed. Have the service reset that too, or give --ros-odom its true pose`,
      );
    }
    const offM = norm(pose.x - x, pose.y - y);
    const offRad = Math.abs(wrapRad(pose.yawRad - yawRad));
    if (offM <= RESET_TOLERANCE_M && offRad <= RESET_TOLERANCE_RAD) return;
    const offDeg = Math.round(offRad / RAD_PER_DEG);
    this.warn(
      `After --ros-reset the robot is ${offM.toFixed(1)} m and ${offDeg} degrees from the start of ` +
        `the case ${quote(id)}, and is graded from there. If the reset also zeroes its odometry, add --ros-anchor`,
    );
  }

  #onOdometry(given: unknown): void {
    const { data, error } = poseMessageSchema.safeParse(given);
    if (data) this.hearOdometry(data);
    else this.#odometryError = `: its messages must be Odometry or PoseStamped, but ${explain(error, given)}`;
  }

  #subscribe(name: string, listener: (message: unknown) => void, messageType?: string): void {
    // Subscribing again before leaving keeps a slow first connection to the publisher from being torn down.
    const earlier = this.#subscriptions.get(name);
    const topic = new Topic({ ros: this.#ros, name, messageType: messageType!, reconnect_on_close: false });
    topic.subscribe(listener);
    earlier?.unsubscribe();
    this.#subscriptions.set(name, topic);
  }
}
