import { createSocket } from "node:dgram";
import { once } from "node:events";
import { Buffer } from "node:buffer";
import { liveRobot } from "./live_robot.ts";

function twistIn(packet) {
  const values = [0, 1, 5].map((i) => packet.readDoubleBE(packet.length - 48 + 8 * i));
  return {
    channel: packet.toString("utf8", 8, packet.indexOf(0, 8)),
    linear: { x: values[0], y: values[1] },
    angular: { z: values[2] },
  };
}

function posePacket(channel, { x, y, yawRad }) {
  const numbers = Buffer.alloc(56);
  [x, y, 0, 0, 0, Math.sin(yawRad / 2), Math.cos(yawRad / 2)].forEach((value, i) =>
    numbers.writeDoubleBE(value, 8 * i)
  );
  const header = Buffer.from(`6a82696458c279a0${"00".repeat(15)}06`, "hex");
  return Buffer.concat([
    Buffer.from(`LC02\0\0\0\0${channel}#geometry_msgs.PoseStamped\0`),
    header,
    Buffer.from("world\0"),
    numbers,
  ]);
}

async function boundSocket() {
  const socket = createSocket("udp4").on("error", () => {});
  socket.bind(0, "127.0.0.1");
  await once(socket, "listening");
  return socket;
}

/** A dimos stack that sends its poses by unicast to a free port on 127.0.0.1. */
export async function dimosStack(scene, { odom = "/odom", cmd = "/nav_cmd_vel" } = {}) {
  const [socket, probe] = [await boundSocket(), await boundSocket()];
  const { port } = probe.address();
  probe.close();
  const stack = liveRobot(scene, (pose) => {
    for (const bytes of [Buffer.from("LC03 a fragment"), posePacket(odom, pose)]) socket.send(bytes, port, "127.0.0.1");
  });
  socket.on(
    "message",
    (packet) => twistIn(packet).channel === `${cmd}#geometry_msgs.Twist` && stack.hear(twistIn(packet)),
  );
  return Object.assign(stack, {
    url: `udp://127.0.0.1:${port}`,
    [Symbol.dispose]: () => (stack.stop(), socket.close()),
  });
}

/**
 * DimSim's bridge, with a page that holds the active control socket until it is made to let go. Such a page misses the
 * next script, and connects again then or at a teleport. It gets its place back only if that is free.
 */
export function dimsimBridge(scene, { loaded = scene.id, isPageAway = false } = {}) {
  let active = isPageAway ? undefined : "page";
  let isPageConnected = !isPageAway;
  const isFree = () => active !== "page" && active?.readyState !== WebSocket.OPEN;
  const connectPage = () => {
    isPageConnected = true;
    if (isFree()) active = "page";
  };
  const runInPage = (socket, { id, code }) => {
    const close = () => {
      isPageConnected = false;
      if (active === "page") active = undefined;
    };
    const window = { __dimosScene: loaded, __dimosBridge: { wsControl: { close } } };
    const result = new Function("window", "location", "setTimeout", code)(window, { search: "" }, (run) => run());
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type: "execResult", id, result }));
  };
  let multiplier = 3;
  const bridge = liveRobot(scene, ({ x, y, yawRad }) => {
    if (active?.readyState === WebSocket.OPEN) {
      active.send(JSON.stringify({ type: "pose", x: y, y: 0.42, z: x, yaw: yawRad }));
    }
  }, [8, 5, 2]);
  const handle = (socket, data) => {
    if (typeof data !== "string") {
      const { linear, angular } = twistIn(Buffer.from(data));
      return socket === active && bridge.hear({ linear, angular }, multiplier);
    }
    const message = JSON.parse(data);
    if (message.type === "exec") isPageConnected ? runInPage(socket, message) : connectPage();
    if (message.type === "teleport") connectPage();
    if (message.type === "embodimentConfig") multiplier = message.maxSpeed;
    if (message.type === "teleport") bridge.place([message.z, message.x, bridge.world.state.pose.yawRad]);
  };
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const { socket, response } = Deno.upgradeWebSocket(request);
    socket.onopen = () => active ??= socket;
    socket.onmessage = ({ data }) => handle(socket, data);
    return response;
  });
  bridge.isPageFrozen = () => isPageConnected && active !== "page";
  bridge.drop = () => active.close();
  return Object.assign(bridge, {
    url: `http://127.0.0.1:${server.addr.port}`,
    [Symbol.asyncDispose]: () => (bridge.stop(), server.shutdown()),
  });
}
