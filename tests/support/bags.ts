import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { ros2humble } from "@foxglove/rosmsg-msgs-common";
import { MessageWriter } from "@foxglove/rosmsg2-serialization";
import { placementOf } from "../../lib/ros_messages/mod.ts";
import { tempDir } from "./files.ts";

const header = (timeS, frame_id) => ({
  stamp: { sec: Math.floor(timeS), nanosec: Math.round(timeS % 1 * 1e9) },
  frame_id,
});
export const pose = (topic, timeS, x, y, stampS = timeS) => ({
  topic,
  type: "geometry_msgs/PoseStamped",
  timeS,
  message: { header: header(stampS, "map"), pose: placementOf({ x, y, yawRad: 0 }) },
});

export function tf(timeS, frame, child_frame_id, x, y) {
  const { position: translation, orientation: rotation } = placementOf({ x, y, yawRad: 0 });
  const transforms = [{ header: header(timeS, frame), child_frame_id, transform: { translation, rotation } }];
  return { topic: "/tf", type: "tf2_msgs/TFMessage", timeS, message: { transforms } };
}

/** A ROS 2 bag in SQLite. */
export function bag(messages, pack = (bytes) => bytes) {
  const dir = tempDir();
  const database = new DatabaseSync(join(dir, "bag_0.db3"));
  database.exec("BEGIN; CREATE TABLE topics(id UNIQUE, name, type); CREATE TABLE messages(topic_id, timestamp, data)");
  const topics = new Map();
  for (const { topic, type, timeS, message } of messages) {
    const { id, writer } = topics.getOrInsertComputed(topic, () => ({
      id: topics.size,
      writer: new MessageWriter([ros2humble[type], ...Object.values(ros2humble)]),
    }));
    database.prepare("INSERT OR IGNORE INTO topics VALUES (?, ?, ?)").run(id, topic, type);
    database.prepare("INSERT INTO messages VALUES (?, ?, ?)").run(id, timeS * 1e9, pack(writer.writeMessage(message)));
  }
  database.exec("COMMIT");
  database.close();
  return dir;
}

export function odometry(topic, frame, child_frame_id, [sinceS, x, y, yawRad]) {
  const timeS = 1000 + sinceS;
  const message = { header: header(timeS, frame), child_frame_id, pose: { pose: placementOf({ x, y, yawRad }) } };
  return { topic, type: "nav_msgs/Odometry", timeS, message };
}
