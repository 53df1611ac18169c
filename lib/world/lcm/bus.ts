import { createSocket } from "node:dgram";
import { once } from "node:events";
import { messageOf } from "../../input/mod.ts";
import { WorldLost } from "../world.ts";

/** LCM's own default. */
const DEFAULT_PORT = 7667;
/** Lidar clouds share the bus, and must not crowd the poses out. */
const RECEIVE_BUFFER_BYTES = 2 ** 21;

/** The socket under an LCM bus. */
export interface BusSocket {
  send(bytes: Uint8Array): void;
  close(): void;
}

/** Hears a datagram, and says whether it came from the robot. */
export type BusListener = (bytes: Uint8Array) => boolean;

/**
 * On a multicast address, the LCM link joins the group. On any other, such as `udp://127.0.0.1:7668`, it listens there,
 * and sends to wherever the robot last spoke from.
 *
 * @reference External robots
 */
export async function openBus(address: string, listener: BusListener): Promise<BusSocket> {
  const { hostname, port: givenPort, searchParams } = new URL(address);
  const port = Number(givenPort || DEFAULT_PORT);
  const isGroup = parseInt(hostname) >> 4 === 0b1110;
  const socket = createSocket({ type: "udp4", reuseAddr: isGroup, recvBufferSize: RECEIVE_BUFFER_BYTES });
  let peer = isGroup ? { address: hostname, port } : undefined;
  socket.on("message", (bytes, sender) => {
    if (listener(bytes) && !isGroup) peer = sender;
  });
  try {
    socket.bind(port, isGroup ? "0.0.0.0" : hostname);
    await once(socket, "listening");
    if (isGroup) {
      socket.addMembership(hostname);
      socket.setMulticastTTL(Number(searchParams.get("ttl") ?? 0));
      socket.setMulticastLoopback(true);
    }
  } catch (error) {
    socket.close();
    throw new WorldLost(`Cannot open the LCM bus at ${address}: ${messageOf(error)}`);
  }
  // A datagram that cannot be sent is as good as lost, which shows as a robot that does not move.
  socket.on("error", () => {});
  return { send: (bytes) => peer && socket.send(bytes, peer.port, peer.address), close: () => socket.close() };
}
