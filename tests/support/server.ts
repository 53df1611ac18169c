/** A round figure, unless that would show the request to have been cut or to have lost its pictures. */
const tokensIn = (text) => text.length < 4000 ? 1000 : text.length;

/** A loopback `/v1/systemone` server. `respond` gives a Response, or the answers to wrap in a usual reply. */
export function modelServer(respond) {
  const received = [];
  const closing = new AbortController();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const text = await request.text();
    const call = {
      text,
      body: JSON.parse(text),
      headers: new Headers(request.headers),
      path: new URL(request.url).pathname,
      query: new URL(request.url).search,
    };
    const index = received.push(call) - 1;
    const closed = new Promise((resolve) => closing.signal.addEventListener("abort", () => resolve(new Response())));
    const given = await Promise.race([respond(call.body, index, call), closed]);
    if (given instanceof Response) return given;
    call.reply = { model: "loopback-1", answers: given, usage: { input_tokens: tokensIn(text), output_tokens: 10 } };
    return Response.json(call.reply);
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    received,
    async [Symbol.asyncDispose]() {
      closing.abort();
      await server.shutdown();
    },
  };
}

export const never = () => new Promise(() => {});

export const pick = (choice) => ({ type: "choice", choice, probabilities: { [choice]: 1 }, confidence: 1 });

/** A chat completion with this content, or with these probabilities for its first token. */
export function completion(given, usage = { prompt_tokens: 5000, completion_tokens: 10 }) {
  const listed = Object.entries(given).map(([token, probability]) => ({ token, logprob: Math.log(probability) }));
  const choice = typeof given === "string"
    ? { message: { content: given } }
    : { message: { content: listed[0].token }, logprobs: { content: [{ ...listed[0], top_logprobs: listed }] } };
  return Response.json({ model: "chat-1", choices: [choice], usage });
}

/** Answers a chat request of `typesafe_policy` as its twin would, in whichever readout was asked for. */
export function chatTwin(twin, { messages, logprobs }) {
  const text = messages.at(-1).content;
  const { step, reached } = twin({ state: JSON.parse(text.split("\n")[1]) });
  if (!logprobs) return completion(JSON.stringify({ step: step.choice, reached: reached.noul === 1 }));
  const label = text.includes("yes or no")
    ? reached.noul ? "Yes" : "No"
    : text.match(`\n([A-Z])\\. ${step.choice}:`)[1];
  return completion({ [label]: 0.99, The: 0.01 });
}

/** A chat completion with this message. */
export const chatReply = (message) =>
  Response.json({ model: "chat-1", choices: [{ message }], usage: { prompt_tokens: 100, completion_tokens: 10 } });

/** An assistant's message that calls one tool. */
export const toolCall = (id, name, given = {}, rest = {}) => ({
  role: "assistant",
  content: null,
  tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(given) } }],
  ...rest,
});
