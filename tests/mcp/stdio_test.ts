import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { readLines, tempDir, tempFile } from "../support/files.ts";
import { spawn } from "../support/run.ts";
import { ERRAND, errands } from "../support/tasks.ts";

/** Every line of the server's output must be the answer to the last request. */
async function connect(args) {
  const child = spawn(["mcp", ...args], { stdin: "piped" });
  const lines = createInterface({ input: Readable.fromWeb(child.stdout) })[Symbol.asyncIterator]();
  const writer = child.stdin.getWriter();
  const stderr = new Response(child.stderr).text();
  let id = 0;
  const request = async (method, params) => {
    await writer.write(new TextEncoder().encode(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`));
    const reply = JSON.parse((await lines.next()).value);
    assert.equal(reply.id, id);
    return reply.result;
  };
  const clientInfo = { name: "test", version: "1" };
  await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  return {
    request,
    call: async (name, given) => (await request("tools/call", { name, arguments: given })).content[0].text,
    async end(signal) {
      if (signal) child.kill(signal);
      else await writer.close();
      const { code } = await child.status;
      assert.ok((await lines.next()).done);
      if (signal) await writer.close();
      return { code, stderr: await stderr };
    },
  };
}

Deno.test("mcp writes only the protocol, and goes on after a kill, a request to end and a closed input", async () => {
  const out = tempDir();
  const task = tempFile("errand.ts", `console.log("chatter");${ERRAND}`);
  const scene = tempFile("room.json", errands({ a: {}, b: {}, c: {}, d: {} }));
  const args = ["--task", task, "--scene", scene, "--out", out, "--no-baselines"];
  for (const [i, signal] of ["SIGKILL", "SIGTERM"].entries()) {
    const client = await connect(args);
    assert.equal(await client.call("next_episode"), `Episode ${i + 1} of 4.`);
    await client.end(signal);
  }
  const client = await connect(args);
  assert.equal((await client.request("tools/list")).tools.length, 3);
  await client.call("next_episode");
  assert.match(await client.call("go_to", { x: 5 }), /^Error: bad arguments/);
  for (const x of [5, 2]) await client.call("go_to", { x, y: 3 });
  await client.call("finish");
  await client.call("next_episode");
  const { code, stderr } = await client.end();
  assert.equal(code, 0);
  assert.match(stderr, /chatter[^]*Report: /);
  const causes = readLines(out, "results.jsonl").map(({ success, cause }) => success || cause);
  assert.deepEqual(causes, ["client_left", "client_left", true, "client_left"]);
});
