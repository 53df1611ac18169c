import type { Velocity } from "../../geometry/mod.ts";
import { type FramedPlacement, poseMessageSchema } from "../../ros_messages/mod.ts";

/** One message on the bus. Only those that fit a single datagram are read. */
export interface Packet {
  readonly channel: string;
  readonly payload: Uint8Array;
}

const SHORT_MAGIC = 0x4c433032;
const HEADER_BYTES = 8;
const TWIST_FINGERPRINT = 0x2e7c07d7cdf7e027n;
const POSE_FINGERPRINT = 0x6a82696458c279a0n;
const ODOMETRY_FINGERPRINT = 0x94e17f94648cf0e4n;

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function readPacket(bytes: Uint8Array): Packet | undefined {
  const end = bytes.indexOf(0, HEADER_BYTES);
  if (end < 0 || viewOf(bytes).getUint32(0) !== SHORT_MAGIC) return undefined;
  return { channel: new TextDecoder().decode(bytes.subarray(HEADER_BYTES, end)), payload: bytes.subarray(end + 1) };
}

/** A Twist. dimos names a channel after its topic and its type, so the type is added where it is left out. */
export function twistPacket(
  channel: string,
  sequence: number,
  { forwardMps, leftMps, turnRadps }: Velocity,
): Uint8Array<ArrayBuffer> {
  const name = new TextEncoder().encode(`${channel.includes("#") ? channel : `${channel}#geometry_msgs.Twist`}\0`);
  const values = [forwardMps, leftMps, 0, 0, 0, turnRadps];
  const payloadAt = HEADER_BYTES + name.length;
  const bytes = new Uint8Array(payloadAt + 8 * (1 + values.length));
  const view = viewOf(bytes);
  view.setUint32(0, SHORT_MAGIC);
  view.setUint32(4, sequence);
  bytes.set(name, HEADER_BYTES);
  view.setBigUint64(payloadAt, TWIST_FINGERPRINT);
  values.forEach((value, i) => view.setFloat64(payloadAt + 8 * (1 + i), value));
  return bytes;
}

/** A PoseStamped or an Odometry; undefined for anything else, or for one that is cut short. */
export function readPose(payload: Uint8Array): FramedPlacement | undefined {
  const view = viewOf(payload);
  // The fingerprint, and the header's sequence number and stamp, come first.
  let at = 20;
  const nextText = (): string => {
    const length = view.getUint32(at);
    at += 4 + length;
    return new TextDecoder().decode(payload.subarray(at - length, at - 1));
  };
  const nextNumber = (): number => {
    const value = view.getFloat64(at);
    at += 8;
    return value;
  };
  const nextNumbers = (...names: string[]): object => Object.fromEntries(names.map((name) => [name, nextNumber()]));
  try {
    const fingerprint = view.getBigUint64(0);
    if (fingerprint !== POSE_FINGERPRINT && fingerprint !== ODOMETRY_FINGERPRINT) return undefined;
    const header = { frame_id: nextText() };
    if (fingerprint === ODOMETRY_FINGERPRINT) nextText();
    const pose = { position: nextNumbers("x", "y", "z"), orientation: nextNumbers("x", "y", "z", "w") };
    return poseMessageSchema.safeParse({ header, pose }).data;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
