import assert from "node:assert/strict";
import { room, run } from "../support/run.ts";

Deno.test("the live page refuses other sites, and watching changes no result", async () => {
  const options = { agents: ["typesafe_costmap"], models: ["scripted"], scenes: [room()] };
  const listening = Promise.withResolvers();
  const watched = run({ ...options, render: { speed: 1000, onListen: listening.resolve } });
  const url = new URL(await listening.promise);
  const post = async (headers, body = '{"instruction":"no_reverse"}') => {
    using socket = await Deno.connect({ hostname: "127.0.0.1", port: Number(url.port) });
    const lines = Object.entries({
      "host": url.host,
      "content-type": "application/json",
      "content-length": body.length,
      ...headers,
    });
    await socket.write(
      new TextEncoder().encode(
        `POST /control HTTP/1.1\r\n${lines.map((line) => line.join(": ")).join("\r\n")}\r\n\r\n${body}`,
      ),
    );
    return new TextDecoder().decode((await socket.readable.getReader().read()).value).split(" ")[1];
  };
  assert.equal(await post({ origin: "https://other.example" }), "403");
  assert.equal(await post({ origin: "null" }), "403");
  assert.equal(await post({ host: `other.example:${url.port}`, origin: `http://other.example:${url.port}` }), "403");
  assert.equal(await post({ "content-type": "text/plain" }), "400");
  assert.equal(await post({ origin: url.origin }, '{"speed":900}'), "204");
  await (await fetch(new URL("events", url))).text();
  assert.deepEqual((await watched).results, (await run(options)).results);
});
