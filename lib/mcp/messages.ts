/** Turns the conversation of `llm_tools` into what a client is shown. */

import type { CallToolResult, ContentBlock, Tool } from "@modelcontextprotocol/server";
import { z } from "zod";
import {
  type ChatMessage,
  type ChatRequest,
  type ContentPart,
  isPicture,
  PNG_URL_PREFIX,
  textOf,
} from "../model/mod.ts";

export const nextEpisodeSchema = z.object({
  giveUp: z.boolean().optional().describe("Ends an episode that is in progress first, as a failure"),
});

function mcpTool(name: string, description: string | undefined, parameters: object | undefined): Tool {
  return { name, description, inputSchema: { ...parameters, type: "object" } };
}

const { $schema: _, ...nextEpisodeParameters } = z.toJSONSchema(nextEpisodeSchema, { io: "input" });

export const NEXT_EPISODE = mcpTool(
  "next_episode",
  "Begin the next episode, and get its task. Call it first, and again after each episode until the run is over. " +
    "An episode can be played only once.",
  nextEpisodeParameters,
);

export function toolsOf({ tools = [] }: ChatRequest): Tool[] {
  return tools.map(({ function: { name, description, parameters } }) => mcpTool(name, description, parameters));
}

/** One of each name. Where tasks differ on a tool, the form with the most arguments serves for all. */
export function allTools(tools: readonly Tool[]): Tool[] {
  const width = ({ inputSchema }: Tool): number => Object.keys(inputSchema.properties ?? {}).length;
  const widest = (forms: Tool[]): Tool => forms.reduce((best, form) => width(form) > width(best) ? form : best);
  return [NEXT_EPISODE, ...Map.groupBy(tools, ({ name }) => name).values().map(widest)];
}

export function text(words: string): ContentBlock {
  return { type: "text", text: words };
}

export function failure(problem: string, ...more: ContentBlock[]): CallToolResult {
  return { content: [text(`Error: ${problem}.`), ...more], isError: true };
}

function blockOf(part: ContentPart): ContentBlock {
  if (!isPicture(part)) return text(String(part.text));
  const { url } = part.image_url as { url: string };
  return { type: "image", mimeType: "image/png", data: url.slice(PNG_URL_PREFIX.length) };
}

function blocksOf({ content }: ChatMessage): ContentBlock[] {
  return typeof content === "string" ? [text(content)] : (content ?? []).map(blockOf);
}

/** The opening messages, and the episode's tools. One that is not as it was listed is spelt out. */
export function briefingOf(request: ChatRequest, listed: readonly Tool[]): ContentBlock[] {
  const known = new Set(listed.map((tool) => JSON.stringify(tool)));
  const tools = toolsOf(request).map((tool) => known.has(JSON.stringify(tool)) ? tool.name : JSON.stringify(tool));
  const [rules, briefing] = request.messages.map(textOf);
  // The user's message repeats the request.
  const news = briefing.split("\n").filter((line) => !rules.split("\n").includes(line));
  return [
    text(rules),
    text(news.join("\n")),
    text(`Each call counts as one reply. The tools of this episode: ${tools.join(", ")}.`),
  ];
}

/** What follows the last call. It has no `structuredContent`, beside which some clients drop a picture. */
export function resultOf({ messages }: ChatRequest): CallToolResult {
  const added = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  const isError = added.some(({ content }) => typeof content === "string" && content.startsWith("Error: "));
  return { content: added.flatMap(blocksOf), isError };
}
