import { AT_REST, Lidar } from "../../lib/geometry/mod.ts";
import { layoutOf, parseScene } from "../../lib/scene/mod.ts";
import { Simulator } from "../../lib/world/mod.ts";

const TICK_S = 0.02;

/** A loopback rosbridge round our own simulator. Its robot keeps the last command for ever, as the worst stack would. */
export function rosbridge(
  given,
  { version = 1, poseStamped = false, hasScan = false, start, odom = "/odom", gain = 1 } = {},
) {
  const scene = parseScene({ ...given, stepS: TICK_S, robot: { ...given.robot, maxSpeedMps: 5, maxTurnRadps: 5 } });
  const fresh = () => new Simulator(scene, { ...scene.cases[0], start: start ?? scene.cases[0].start }, 0);
  const lidar = new Lidar(
    { beams: 90, fieldRad: 2 * Math.PI * 89 / 90, rangeM: 3.5, mount: [0, 0, Math.PI * 89 / 90] },
    layoutOf(scene).solids,
  );
  const header = { stamp: version === 1 ? { secs: 0, nsecs: 0 } : { sec: 0, nanosec: 0 }, frame_id: "map" };
  const bridge = {
    world: fresh(),
    command: AT_REST,
    isSilent: false,
    commands: [],
    advertised: [],
    resets: 0,
    sockets: new Map(),
    onCommand() {},
  };
  const publish = (topic, msg) => {
    for (const [socket, topics] of bridge.sockets) {
      if (socket.readyState === WebSocket.OPEN && [...topics.values()].includes(topic)) {
        socket.send(JSON.stringify({ op: "publish", topic, msg }));
      }
    }
  };
  let steppedMs = performance.now();
  const timer = setInterval(() => {
    for (; steppedMs < performance.now(); steppedMs += TICK_S * 1000) bridge.world.step(bridge.command);
    const { x, y, yawRad } = bridge.world.state.pose;
    const pose = {
      position: { x, y, z: 0 },
      orientation: { x: 0, y: 0, z: Math.sin(yawRad / 2), w: Math.cos(yawRad / 2) },
    };
    if (!bridge.isSilent) publish(odom, { header, pose: poseStamped ? pose : { pose, covariance: [] } });
    if (!hasScan) return;
    const ranges = lidar.scan(bridge.world.state.pose, []).rangesM.map((rangeM) => rangeM < 3.5 ? rangeM : null);
    publish("/scan", {
      header,
      angle_min: 0,
      angle_increment: 2 * Math.PI / 90,
      range_min: 0.1,
      range_max: 3.5,
      ranges,
    });
  }, TICK_S * 1000);
  const handle = (socket, { op, id, topic, type, msg, service }) => {
    if (op === "subscribe") bridge.sockets.get(socket).set(id, topic);
    if (op === "unsubscribe") bridge.sockets.get(socket).delete(id);
    if (op === "advertise") bridge.advertised.push([topic, type]);
    if (op === "call_service") {
      const result = service === "/reset";
      if (result) Object.assign(bridge, { world: fresh(), resets: bridge.resets + 1 });
      socket.send(
        JSON.stringify({ op: "service_response", id, service, result, values: result ? {} : "no such service" }),
      );
    }
    if (op !== "publish") return;
    const { linear, angular } = msg.twist ?? msg;
    bridge.command = { forwardMps: gain * linear.x, leftMps: gain * linear.y, turnRadps: gain * angular.z };
    bridge.commands.push({ atMs: performance.now(), isZero: !linear.x && !linear.y && !angular.z, msg });
    bridge.onCommand(bridge.commands.at(-1));
  };
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const { socket, response } = Deno.upgradeWebSocket(request);
    bridge.sockets.set(socket, new Map());
    socket.onmessage = ({ data }) => handle(socket, JSON.parse(data));
    return response;
  });
  bridge.url = `ws://127.0.0.1:${server.addr.port}`;
  bridge.drop = () => bridge.sockets.keys().forEach((socket) => socket.close());
  bridge[Symbol.asyncDispose] = () => (clearInterval(timer), bridge.drop(), server.shutdown());
  return bridge;
}
