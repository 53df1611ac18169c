import { zstdDecompressSync } from "node:zlib";
import { ros2humble } from "@foxglove/rosmsg-msgs-common";
import { MessageReader } from "@foxglove/rosmsg2-serialization";
import { poseTypeOf } from "./bag.ts";

export type Decoder = (bytes: Uint8Array) => unknown;

const ZSTD_MAGIC = [0x28, 0xb5, 0x2f, 0xfd];
const MAX_MESSAGE_BYTES = 16 * 2 ** 20;

/** rosbag2 can compress each message. Plain CDR begins with a zero, so one file of a bag needs no metadata to tell. */
function unpacked(bytes: Uint8Array): Uint8Array {
  const isCompressed = ZSTD_MAGIC.every((byte, i) => bytes[i] === byte);
  return isCompressed ? zstdDecompressSync(bytes, { maxOutputLength: MAX_MESSAGE_BYTES }) : bytes;
}

/** Older bags hold no definitions, and these few types are the same in every release of ROS 2. */
export function ros2Decoder(typeName: string): Decoder | undefined {
  const type = poseTypeOf(typeName);
  if (!type) return undefined;
  const needed = new Set([ros2humble[type as keyof typeof ros2humble]]);
  for (const { definitions } of needed) {
    for (const field of definitions) if (field.isComplex) needed.add(ros2humble[field.type as keyof typeof ros2humble]);
  }
  const reader = new MessageReader([...needed]);
  return (bytes) => reader.readMessage(unpacked(bytes));
}
