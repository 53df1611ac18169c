import { gymTest } from "../gym/checks.ts";

gymTest("the environment keeps Gymnasium's contract and the task's rules", "check_environment");
gymTest("a batch does as Gymnasium's own vector environment does", "check_vector");
gymTest("the environment shows what the camera sees", "check_camera");
gymTest("a policy drives in eval as it did in training", "check_agent");
gymTest("the environment keeps the legs, referee and measures of a task", "check_task");
gymTest("a dead simulator is an exception, and none outlives Python", "check_process");
gymTest("Stable-Baselines3 trains in the environment", "check_sb3", "stable_baselines3");
gymTest("a wheel works outside the checkout", "check_wheel", "hatchling");
