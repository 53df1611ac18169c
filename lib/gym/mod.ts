/** The server side of the Gymnasium environment: a batch of Environments, stepped over standard input and output. */

export { serve } from "./server.ts";
