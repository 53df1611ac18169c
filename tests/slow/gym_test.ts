import { gymTest } from "../gym/checks.ts";

gymTest("Stable-Baselines3 trains in the environment", "check_sb3", "stable_baselines3");
gymTest("a wheel works outside the checkout", "check_wheel", "hatchling");
