import { randomUUID } from "node:crypto";

const SOURCES = { new: "clear", fork: "fork", resume: "resume", reload: "resume" };

export default function (pi) {
  const running = new Map(); // the calls, by Pi's id
  let current; // the context of the event in hand
  let said = "";

  const tell = (message) => (current.hasUI ? current.ui.notify(message, "warning") : console.error(message));
  const ask = connect(tell);
  const send = (name, fields) => {
    const { sessionManager, model } = current;
    const answer = ask({
      session_id: sessionManager.getSessionId(),
      hook_event_name: name,
      cwd: current.cwd,
      headless: !current.hasUI,
      process: process.pid,
      transcript_path: sessionManager.getSessionFile(),
      model: model && { id: model.id, window: model.contextWindow },
      ...fields,
    });
    if (answer.context) {
      pi.sendMessage({ customType: "breaker", content: answer.context, display: false }, { triggerTurn: false });
    }
    if (answer.action === "halt" && fields?.tool_name) current.abort();
    return answer;
  };

  const hooks = {
    session_start({ reason }) {
      const { sessionManager } = current;
      const last = sessionManager.getEntries().findLast((entry) => entry.type === "message");
      // `pi --continue` and `pi --fork` both count as a startup. A fork's messages are older than itself.
      const earlier = last?.timestamp < sessionManager.getHeader()?.timestamp ? "fork" : "resume";
      send("SessionStart", { source: SOURCES[reason] ?? (last ? earlier : "startup") });
    },

    input({ text, source }) {
      const answer = send("UserPromptSubmit", { prompt: text, automatic: source === "extension" });
      if (stops(answer) && !answer.systemMessage) tell(answer.reason);
      return { action: stops(answer) ? "handled" : "continue" };
    },

    // With an id of our own, as some providers number the calls anew in each reply.
    tool_execution_start({ toolName, toolCallId, args }) {
      running.set(toolCallId, { tool_name: toolName, tool_use_id: randomUUID(), tool_input: args });
    },

    tool_call({ toolName, toolCallId, input }) {
      const call = { tool_name: toolName, tool_use_id: randomUUID(), tool_input: input };
      running.set(toolCallId, call);
      const answer = send("PreToolUse", call);
      if (!stops(answer)) return;
      running.delete(toolCallId);
      return { block: true, reason: answer.reason };
    },

    // Unlike tool_result, this also follows a call with invalid arguments, which gets no tool_call.
    tool_execution_end({ toolCallId, result, isError }) {
      const call = running.get(toolCallId);
      running.delete(toolCallId);
      if (!call || current.signal?.aborted) return;
      send("PostToolUse", { ...call, tool_response: { content: result?.content, isError } });
    },

    message_end({ message }) {
      if (message.role === "assistant") said = message.content.map((block) => block.text ?? "").join("");
    },

    session_compact() {
      send("PostCompact");
    },

    agent_settled({ aborted }) {
      send(aborted ? "Interrupt" : "Stop", { said });
    },

    session_shutdown({ reason }) {
      owners.delete(current.sessionManager);
      if (reason !== "reload") send("SessionEnd", { reason: reason === "new" ? "clear" : reason });
    },
  };

  for (const [name, hook] of Object.entries(failingOpen(hooks, tell))) {
    pi.on(name, (event, context) => {
      current = context;
      if (name === "session_start" && !owners.has(context.sessionManager)) owners.set(context.sessionManager, pi);
      if (owners.get(context.sessionManager) === pi) return hook(event);
    });
  }
}
