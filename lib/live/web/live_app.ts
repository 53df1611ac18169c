import { h, render, type VNode } from "preact";
import { decimal } from "../../report/tables/format.ts";
import { CameraView } from "../../report/web/camera_view.ts";
import { conversationLog } from "../../report/web/conversation.ts";
import { commandText } from "../../report/web/decision.ts";
import { el, outcomeBadge, pageHeader, tableOf } from "../../report/web/dom.ts";
import { requestLine, searchPanel } from "../../report/web/search_panel.ts";
import { answersSection, evidenceSection, observationSection, picturesSection } from "./agent_panels.ts";
import { operator, playbackControls, post, type Send } from "./controls.ts";
import type { LiveState } from "./live_types.ts";
import { lastFault, notice, status } from "./status.ts";
import { explore, world, worldKey } from "./world.ts";

let state: LiveState = {};
let isConnected = true;
let isDrawDue = false;
let reportUrl: string | undefined;
/** Why the latest use of a control failed. */
let controlProblem: string | undefined;

const send: Send = async (changes) => {
  controlProblem = await post(changes);
  update({});
  return controlProblem === undefined;
};

function decisionLog({ log = [], ended = [] }: LiveState): VNode {
  const rows = log.map((decision) => {
    const { index, timeS, events = [], instruction } = decision;
    const notes = [...events, instruction].filter(Boolean).map((note) => ` · ${note}`);
    return [index, `${decimal(timeS, 1)} s`, [commandText(decision), el("span.note", null, notes)]];
  });
  const outcomes = ended.map((one) => [
    [
      one.title,
      one.measures && el("div.note", null, one.measures),
      one.message && el("div.note.reason", null, one.message),
    ],
    outcomeBadge(one),
    one.durationS === null ? "" : `${decimal(one.durationS, 1)} s`,
  ]);
  return el(
    "section.rest",
    null,
    ended.length > 0 && [el("h2", null, "Episodes"), tableOf(["episode", "outcome", "time"], outcomes, "log.ended")],
    el("h3", null, "Decision log"),
    tableOf(["", "time", "command"], rows, "log"),
  );
}

function draw(): void {
  const { episode, moment, conversation = [], unanswered = [], search, controls, isWatchingOver, ending } = state;
  const disabled = !isConnected || Boolean(ending ?? isWatchingOver);
  const page = el(
    "div.live",
    null,
    pageHeader("naveval live", episode?.title ?? "Waiting for the first episode"),
    el(
      "div.bar",
      null,
      notice(state, isConnected, reportUrl),
      !ending && playbackControls(state, disabled, send),
      status(state),
      !ending && controlProblem && el("p.warning", { role: "alert" }, controlProblem),
    ),
    lastFault(state),
    el(
      "main.pair.stage",
      null,
      el(
        "div.column",
        null,
        el(
          "section.world",
          null,
          episode && requestLine(episode.plan),
          world(state),
          worldKey(state),
        ),
        observationSection(state),
        decisionLog(state),
      ),
      el(
        "div.column",
        null,
        episode && moment &&
          h(CameraView, { setting: episode.setting, camera: episode.camera, pose: moment.pose, movers: moment.movers }),
        picturesSection(state),
        conversation.length + unanswered.length > 0 &&
          el("section.conversation", null, el("h2", null, "Conversation"), conversationLog(conversation, unanswered)),
        episode?.plan.search && search && searchPanel(episode.floor, episode.plan.search, search),
        answersSection(state),
        operator(state, disabled, send),
        evidenceSection(state),
      ),
    ),
  );
  isDrawDue = false;
  const playback = controls?.isPaused ? "Paused" : "Live";
  document.title = `${ending ? "Ended" : playback}: ${episode?.title ?? "waiting"} – naveval`;
  render(page, document.getElementById("app")!);
}

const events = new EventSource("/events");
function update(changes: LiveState): void {
  const { ending } = changes;
  state = { ...state, ...changes };
  explore(state);
  if (ending) events.close();
  if (ending?.reportHtml) reportUrl = URL.createObjectURL(new Blob([ending.reportHtml], { type: "text/html" }));
  // A tab in the background gets no frames, and its title should still show the end.
  if (ending) draw();
  else if (!isDrawDue) requestAnimationFrame(draw);
  isDrawDue = true;
}
events.onmessage = ({ data }) => {
  isConnected = true;
  update(JSON.parse(data));
};
events.onerror = () => {
  isConnected = false;
  update({});
};
draw();
