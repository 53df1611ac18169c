import { defineAgent } from "../lib/agent/mod.ts";
import { channelsFor, toolOptions, toolPolicy } from "../lib/protocols/tools/mod.ts";

export default defineAgent({
  description: "Lets a chat model drive by calling tools: go_to, search and look, or velocity commands",
  options: toolOptions,
  needs: ({ tools }, _task, privileged) => channelsFor(tools, privileged),
  chats: true,
  start: toolPolicy,
});
