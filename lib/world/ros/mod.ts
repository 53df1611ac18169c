export { Bridge } from "./bridge.ts";
export { RosWorld } from "./ros_world.ts";
