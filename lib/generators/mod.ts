/** Makes homes and cases, and checks that a case can be driven. */

export * from "./cases.ts";
export * from "./check_case.ts";
export * from "./home.ts";
export * from "./clutter.ts";
export * from "./crowds.ts";
export * from "./case_area.ts";
export * from "./search/mod.ts";
