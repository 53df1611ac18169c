import { McpServer, type Transport } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { type Evaluation, VERSION } from "../evaluate/mod.ts";
import type { Session } from "./session.ts";

const INSTRUCTIONS = "These tools drive a simulated robot through the episodes of a navigation test. " +
  "Call next_episode, do what it asks with the other tools, and repeat until it says that the run is over. " +
  "Time stands still between calls.";

/** `registerTool` would answer a bad call itself, and the episode must count and record it. */
function serverFor(session: Session): McpServer {
  const mcp = new McpServer({ name: "naveval", version: VERSION }, { instructions: INSTRUCTIONS });
  const { server } = mcp;
  server.registerCapabilities({ tools: {} });
  server.setRequestHandler("tools/list", async () => ({ tools: await session.tools() }));
  server.setRequestHandler(
    "tools/call",
    ({ params }, context) => session.call(params.name, params.arguments, context.mcpReq.signal),
  );
  return mcp;
}

/** Serves a session until `left` settles. It gives the finished run, unless episodes remain. */
export async function serve(
  session: Session,
  transport: Transport,
  left: Promise<unknown>,
): Promise<Evaluation | undefined> {
  const connection = serveStdio(() => serverFor(session), { transport });
  // Leaving throws the failure again.
  await Promise.race([left, session.failed.catch(() => {})]);
  return await session.leave().finally(() => connection.close());
}
