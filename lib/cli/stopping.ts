export const STOPPING = "Stopping. To end at once, press Ctrl-C again";
