/** A loopback `/v1/systemone` server. `respond` gives a Response, or the answers to wrap in a usual reply. */
export function modelServer(respond) {
  const received = [], closing = new AbortController();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const text = await request.text();
    const call = {
      text,
      body: JSON.parse(text),
      headers: new Headers(request.headers),
      path: new URL(request.url).pathname,
    };
    const index = received.push(call) - 1;
    const closed = new Promise((resolve) => closing.signal.addEventListener("abort", () => resolve(new Response())));
    const given = await Promise.race([respond(call.body, index, call), closed]);
    if (given instanceof Response) return given;
    call.reply = { model: "loopback-1", answers: given, usage: { input_tokens: 1000, output_tokens: 10 } };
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
