// What a hook cannot do: answer a slash command with no model request, read the plan's use, and clear the context.
// Text reaches breaker as JSON on stdin, so no shell ever reads it.

async function ask($, entry, payload) {
  const cwd = await $.session.root()
  const { stdout } = await $.process.run(['sh', `${$.plugin.root}/plugin/launch.sh`, $.plugin.root, entry], {
    stdin: JSON.stringify({ session_id: await $.session.id(), cwd, ...payload }),
    env: { CLAUDE_PROJECT_DIR: cwd },
    timeoutMs: entry === 'command' ? 600_000 : 10_000,
  })
  return JSON.parse(stdout || '{}')
}

export const register = (on) => {
  let context = ''
  let planUse = ''

  on('command.run', { command: /^breaker:/ }, async ($, e, next) => {
    const command = e.command.slice('breaker:'.length)
    const answer = await ask($, 'command', { command, arguments: e.args }).catch(() => ({}))
    if (answer.context) {
      context = answer.context
      return next({ ...e, args: '' }) // Claude Code would paste arguments into the command's file
    }
    if (!answer.text) return { text: 'The command gave no answer. Update or reinstall the plugin.', exitCode: 1 }
    // The model must not read how to switch breaker off.
    return { text: answer.text, isTextDisplayOnly: true, exitCode: answer.failed ? 1 : undefined }
  })

  on('skill.prompt', { skill: /^breaker:/ }, async ($, e, next) => {
    const { text } = await next(e)
    return { text: `${text}\n${context}` }
  })

  // Only a session in which this mod runs may promise to clear itself.
  on('classic.SessionStart', async ($, e, next) => {
    const result = await next(e)
    await ask($, 'mod', { hook_event_name: 'PluginReady', session_id: e.session_id }).catch(() => {})
    return result
  })

  // No hook is told how much of the plan is used. Python is started only when that has moved.
  on('tool.call', async ($, e, next) => {
    const limits = (await $.session.usage().catch(() => ({}))).rateLimits ?? []
    const now = limits.map((limit) => Math.floor(limit.percentUsed)).join()
    if (now && now !== planUse) {
      planUse = now
      await ask($, 'mod', { hook_event_name: 'PlanUse', limits }).catch(() => {})
    }
    return next(e)
  })

  on('turn.complete', async ($, e, next) => {
    const result = await next(e)
    if (e.agentId || e.reason !== 'answer') return result
    const { restart, systemMessage } = await ask($, 'mod', { hook_event_name: 'TurnOver' }).catch(() => ({}))
    if (systemMessage) $.ui.log(systemMessage.replace(/^breaker:? /, ''))
    // Not awaited: a command only runs once this turn is over.
    if (restart) void $.command.run({ command: 'clear' }).then(() => $.prompt.submit({ text: restart }))
    return result
  })
}
