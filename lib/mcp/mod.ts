/** Lets an MCP client stand as the model of `llm_tools`. Only the command `mcp` loads this. */

export { serve } from "./server.ts";
export { type McpOptions, Session } from "./session.ts";
export { stdioTransport } from "./stdio.ts";
