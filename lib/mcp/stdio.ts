import process from "node:process";
import { Writable } from "node:stream";
import type { Transport } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

/** Takes standard output for the protocol alone, so call it before the logs are diverted. */
export function stdioTransport(): { transport: Transport; closed: Promise<unknown> } {
  const write = Deno.stdout.write.bind(Deno.stdout);
  const writeAll = async (bytes: Uint8Array): Promise<void> => {
    for (let written = 0; written < bytes.length;) written += await write(bytes.subarray(written));
  };
  const output = new Writable({ write: (bytes, _encoding, done) => void writeAll(bytes).then(() => done(), done) });
  const { promise: closed, resolve } = Promise.withResolvers();
  // The transport closes as the input ends, and after a broken pipe or an oversized message.
  const transport = new class extends StdioServerTransport {
    override close(): Promise<void> {
      return super.close().finally(() => resolve(undefined));
    }
  }(process.stdin, output);
  return { transport, closed };
}
