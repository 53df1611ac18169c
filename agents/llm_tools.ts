import { defineAgent } from "../lib/agent/mod.ts";
import { channelsFor, toolOptions, toolPolicy } from "../lib/protocols/tools/mod.ts";

export default defineAgent({
  description: "Lets a chat model drive by calling tools: go_to and search, or velocity commands",
  tasks: ["reach", "search"],
  options: toolOptions,
  needs: ({ tools }, task) => channelsFor(tools, task),
  chats: true,
  start: toolPolicy,
});
