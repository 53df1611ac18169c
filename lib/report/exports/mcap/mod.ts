/** Exports an episode as an MCAP file, for Foxglove and other viewers. */

import { McapWriter, TempBuffer } from "@mcap/core";
import { zstdCompressSync } from "node:zlib";
import type { EpisodeKey, Recording, RunFolder } from "../../../recording/mod.ts";
import { timeline } from "./timeline.ts";
import { type Schema, TOPICS } from "./topics.ts";

const encoder = new TextEncoder();

function jsonBytes(value: object): Uint8Array {
  return encoder.encode(JSON.stringify(value));
}

/** One episode as an indexed MCAP file. Only topics that have messages get a channel. */
export async function episodeMcap(run: RunFolder, key: EpisodeKey, recording: Recording): Promise<Uint8Array> {
  const buffer = new TempBuffer();
  const writer = new McapWriter({
    writable: buffer,
    compressChunk: (chunk) => ({ compression: "zstd", compressedData: zstdCompressSync(chunk) }),
  });
  await writer.start({ profile: "", library: "naveval" });
  const metadata = new Map(Object.entries(key).map(([name, value]) => [name, String(value)]));
  await writer.addMetadata({ name: "episode", metadata });

  const schemaIds = new Map<Schema, number>();
  const channels = new Map<string, { channelId: number; sequence: number }>();
  const openChannel = async (topic: keyof typeof TOPICS): Promise<void> => {
    const schema = TOPICS[topic];
    const schemaId = schemaIds.get(schema) ??
      await writer.registerSchema({ name: schema.title, encoding: "jsonschema", data: jsonBytes(schema) });
    schemaIds.set(schema, schemaId);
    const channelId = await writer.registerChannel({ topic, schemaId, messageEncoding: "json", metadata: new Map() });
    channels.set(topic, { channelId, sequence: 0 });
  };
  for (const { timestamp: { sec, nsec }, messages } of timeline(run, key, recording)) {
    const logTime = BigInt(sec) * 1_000_000_000n + BigInt(nsec);
    for (const { topic, data } of messages) {
      if (!channels.has(topic)) await openChannel(topic);
      const channel = channels.get(topic)!;
      await writer.addMessage({ ...channel, logTime, publishTime: logTime, data: jsonBytes(data) });
      channel.sequence++;
    }
  }
  await writer.end();
  return buffer.get();
}
