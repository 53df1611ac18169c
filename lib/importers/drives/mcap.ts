import { zstdDecompressSync } from "node:zlib";
import { McapStreamReader } from "@mcap/core";
import lz4 from "lz4js";
import type { BagReader } from "./bag.ts";
import { type Decoder, ros2Decoder } from "./ros2_decoder.ts";

const BLOCK_BYTES = 2 ** 20;

/** Reads from start to end, since a bag need have no index. */
export const readMcap: BagReader = function* (file, topics) {
  using handle = Deno.openSync(file);
  const reader = new McapStreamReader({
    validateCrcs: false,
    decompressHandlers: {
      zstd: (bytes) => zstdDecompressSync(bytes),
      lz4: (bytes, size) => lz4.decompress(bytes, Number(size)),
    },
  });
  const block = new Uint8Array(BLOCK_BYTES);
  const typeNames = new Map<number, string>();
  const channels = new Map<number, { topic: string; decode?: Decoder }>();
  while (!reader.done()) {
    const length = handle.readSync(block);
    if (length === null) break;
    reader.append(block.subarray(0, length));
    for (let record = reader.nextRecord(); record; record = reader.nextRecord()) {
      if (record.type === "Schema") typeNames.set(record.id, record.name);
      if (record.type === "Channel") {
        const { id, topic, schemaId, messageEncoding } = record;
        topics.add(topic);
        channels.set(id, {
          topic,
          decode: messageEncoding === "cdr" ? ros2Decoder(typeNames.get(schemaId) ?? "") : undefined,
        });
      }
      if (record.type !== "Message") continue;
      const { topic, decode } = channels.get(record.channelId)!;
      if (decode) yield { topic, loggedS: Number(record.logTime) / 1e9, message: decode(record.data) };
    }
  }
  if (!reader.done()) throw new RangeError("it ends too soon");
};
