/** What is known of each service's ways, from its docs, its source and its users' reports. */

/** What a server's error, or its reason for ending a reply, can mean. */
export type Sign =
  /** The model wrote a tool call that the server could not read. That is the model's doing, and is scored. */
  | "unreadCall"
  /** A filter held the reply back. */
  | "filtered"
  /** The server ended the reply for a fault of its own. */
  | "brokeOff"
  /** The request is over the context, or the reply reached its end. */
  | "tooLong"
  /** Thinking was sent back after the messages before it had changed. */
  | "staleThinking"
  /** The request is taken only on the Responses API. */
  | "needsResponses"
  | "cannotSee"
  | "noCredit";

interface Service {
  readonly name: string;
  /** They are looked for whatever the address, since a gateway passes on the words of the service behind it. */
  readonly signs?: Readonly<Partial<Record<Sign, RegExp>>>;
  /** Matches the base URLs to which the fields below apply. */
  readonly address?: RegExp;
  /** The header for the key, if that is no bearer token. */
  readonly keyHeader?: string;
  /** Its Responses API is under this path, if that is not the base URL's. */
  readonly responsesPath?: string;
  /** What a request for log-probabilities needs under `provider`. */
  readonly logprobsProvider?: object;
}

const SERVICES: readonly Service[] = [
  {
    name: "OpenAI, and the servers that follow it",
    signs: {
      filtered: /^content_filter/,
      tooLong: /too long|too large|context[ _](length|size|window)|maximum context/i,
      // BerriAI/litellm#34569: from GPT-5.6 on, chat completions take tools only with reasoning off.
      needsResponses: /(use|only supported in|only available (in|on|through))( the)? \/?(v1\/responses|responses API)/i,
      cannotSee:
        /(support|allow|accept)\w*\b.*\b(image|vision|multimodal)|(image|vision|multimodal).*\b(un|not )support/i,
      noCredit: /\binsufficient_quota\b/,
    },
  },
  {
    name: "Azure OpenAI, in its older form",
    address: /\/openai\/deployments\/[^/?]+(\?|$)/,
    keyHeader: "api-key",
    responsesPath: "/openai/v1",
  },
  {
    name: "Anthropic",
    // anomalyco/opencode#48637: from Claude 5.1 on, a signature is bound to every earlier message.
    signs: {
      staleThinking: /invalid .?signature.? in .?thinking|bound to a different conversation/i,
      filtered: /^refusal$/,
      tooLong: /exceed context limit/i,
    },
  },
  {
    name: "Gemini",
    signs: {
      unreadCall: /MALFORMED_FUNCTION_CALL|UNEXPECTED_TOOL_CALL/i,
      filtered: /SAFETY|PROHIBITED_CONTENT|RECITATION|BLOCKLIST|SPII/i,
      tooLong: /input token count.* exceeds/i,
    },
  },
  {
    name: "OpenRouter",
    signs: { brokeOff: /^error$/ },
    address: /^https:\/\/openrouter\.ai(\/|$)/,
    // Unless it is told otherwise, it may pick a provider that ignores `logprobs`.
    logprobsProvider: { require_parameters: true },
  },
  // pydantic/pydantic-ai#4350
  {
    name: "Groq",
    signs: { unreadCall: /\b(tool_use_failed|output_parse_failed)\b/, tooLong: /reduce the length of the messages/i },
  },
  { name: "Amazon Bedrock", signs: { filtered: /^guardrail_intervened$/ } },
  { name: "Z.ai", signs: { filtered: /^sensitive$/, brokeOff: /^network_error$/ } },
  { name: "Mistral", signs: { tooLong: /^model_length$/ } },
  { name: "Moonshot", signs: { tooLong: /exceeded model token limit/i } },
  { name: "Alibaba", signs: { tooLong: /range of input length/i } },
  { name: "Cohere", signs: { tooLong: /too many tokens: /i } },
  { name: "Text Generation Inference", signs: { tooLong: /`inputs` tokens \+ `max_new_tokens` must be/ } },
  { name: "DeepSeek", signs: { brokeOff: /^insufficient_system_resource$/ } },
  { name: "xAI", signs: { tooLong: /maximum prompt length/i } },
  { name: "vLLM", signs: { brokeOff: /^abort$/, tooLong: /longer than the maximum model length/i } },
  // ollama/ollama#17638
  { name: "Ollama", signs: { unreadCall: /error parsing tool call|XML syntax error/i } },
  {
    name: "llama.cpp",
    signs: {
      // ggml-org/llama.cpp#22072 and #24644
      unreadCall: /failed to parse (tool call|input at pos)|output that does not match the expected/i,
      tooLong: /physical batch size/i,
      cannotSee: /mmproj/i,
    },
  },
  { name: "TypeSafe", signs: { tooLong: /max_tokens_exceeded/i } },
];

/** Whether some service says this with these words. */
export function isSignOf(sign: Sign, words: string | undefined): boolean {
  return words !== undefined && SERVICES.some(({ signs }) => signs?.[sign]?.test(words));
}

/** What is known of the service at a base URL; nothing for most. */
export function serviceAt(baseUrl = ""): Partial<Service> {
  return SERVICES.find(({ address }) => address?.test(baseUrl)) ?? {};
}
