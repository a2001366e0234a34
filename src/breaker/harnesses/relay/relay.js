// It passes the agent's events to breaker's hook, and carries out the answer.
// `breaker init` rewrites this file, and `breaker uninstall` removes it.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const TIMEOUT_MS = 10_000;
const runInit = () => `run: breaker init --harness ${HARNESS}`;

/** What this file shares with its copies: the user's and the project's can be loaded together. */
const owners = (globalThis[Symbol.for("histori-breaker")] ??= new WeakMap());

/** Returns the function that asks the hook. `tell` shows a line to the person. A failure denies nothing. */
function connect(tell) {
  const halted = new Set(); // sessions of which there is no more to tell until their next prompt
  let isOff = false;
  return (payload) => {
    const { session_id: session, hook_event_name: event, agent_id: subagent } = payload;
    if (event === "UserPromptSubmit" && !subagent) halted.delete(session);
    const isQuiet = halted.has(session);
    try {
      const answer = runHook(payload);
      // A healthy tool call is handled in the background, and so has no answer.
      if (!answer && (payload.tool_name || event === "SessionEnd")) return {};
      if (!answer) throw new Error("its hook gave no answer");
      isOff = false;
      if (answer.systemMessage && !isQuiet) tell(answer.systemMessage);
      if (answer.action === "halt" && !subagent) halted.add(session);
      return answer;
    } catch (error) {
      if (isOff || isQuiet) return {};
      isOff = true;
      tell(`breaker is off: ${error.message}. Install histori-breaker, and ${runInit()}`);
      return {};
    }
  };
}

function runHook(payload) {
  const options = { input: JSON.stringify(payload), encoding: "utf8", timeout: TIMEOUT_MS, windowsHide: true };
  const done = spawnSync(...hookCommand(), options);
  if (done.error) throw done.error;
  return done.stdout.trim() ? JSON.parse(done.stdout) : null;
}

function hookCommand() {
  if (process.platform !== "win32") return ["/bin/sh", ["-c", COMMAND]];
  const python = readFileSync(join(homedir(), DATA_FOLDER, "python"), "utf8").trim();
  return [python, ["-I", "-S", join(homedir(), DATA_FOLDER, "start.py"), HARNESS]];
}

/** Whether an answer keeps a call from running. */
function stops(answer) {
  return answer.action === "deny" || answer.action === "halt";
}

/** The hooks with a net under each, as a harness takes an exception for a denial. A `Stop` gets through. */
function failingOpen(hooks, tell) {
  let told = false;
  const guarded = (hook) => async (...args) => {
    try {
      return await hook(...args);
    } catch (error) {
      if (error instanceof Stop) throw error;
      if (!told) tell(`breaker's plugin failed, and may miss a loop: ${error}. Upgrade it, and ${runInit()}`);
      told = true;
    }
  };
  return Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, guarded(hook)]));
}

class Stop extends Error {}
