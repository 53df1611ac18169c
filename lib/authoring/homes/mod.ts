export { generateHome } from "./generate.ts";
