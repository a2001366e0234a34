"""The real harnesses: how each is pointed at a scripted model, and what it calls its tools."""

import json

from tests.real.driver import Program
from tests.real.steps import SUBAGENT_TASK, Edit, Read, Shell, Spawn, Tool, Write
from tests.real.wire import anthropic, chat, gemini, responses

KEY = "dummy-key-for-the-scripted-model"


class Claude(Program):
    harness, wire, model = "claude", anthropic, "claude-opus-5-6"

    def prepare(self, machine, url):
        return {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_TMPDIR": str(machine.root / "tmp"),
        }

    def arguments(self, prompt, model, args):
        streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        permissions = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"]
        return ["-p", *([prompt] if prompt else streams), "--model", model, *permissions, *args]

    def translate(self, call):
        match call:
            case Shell(command, description):
                return Tool("Bash", {"command": command, "description": description})
            case Read(path):
                return Tool("Read", {"file_path": str(path)})
            case Write(path, text):
                return Tool("Write", {"file_path": str(path), "content": text})
            case Edit(path, old, new):
                return Tool("Edit", {"file_path": str(path), "old_string": old, "new_string": new})
            case Spawn(background):
                task = {
                    "description": "Delegate",
                    "prompt": SUBAGENT_TASK,
                    "subagent_type": "general-purpose",
                }
                return Tool("Agent", task | {"run_in_background": background})


class Codex(Program):
    """With a model that calls its tools directly, and has no subagents of the kind that `Spawn` starts."""

    harness, wire, model = "codex", responses, "gpt-5.5"
    trust = ("--trust", "--dangerously-bypass-hook-trust")

    def prepare(self, machine, url):
        # A profile, which leaves config.toml to the test. With analytics, an offline run waits 5 s at exit.
        _write(
            machine.home / ".codex" / "scripted.config.toml",
            'model_provider = "scripted"\n[analytics]\nenabled = false\n[model_providers.scripted]\n'
            f'name = "scripted"\nbase_url = "{url}/v1"\nwire_api = "responses"\n'
            'env_key = "SCRIPTED_API_KEY"\nrequest_max_retries = 0\nstream_max_retries = 0\n'
            # Else the sandbox makes a .git in the machine's /tmp, as a mount point.
            "[sandbox_workspace_write]\nexclude_slash_tmp = true\n",
        )
        return {"SCRIPTED_API_KEY": KEY}

    def arguments(self, prompt, model, args):
        options = ["--profile", "scripted", "--model", model, "--sandbox", "workspace-write"]
        return ["exec", *options, "--skip-git-repo-check", *self.trust, *args, prompt]

    def translate(self, call):
        match call:
            case Shell(command):
                return Tool("exec_command", {"cmd": command, "login": False})
            case Read(path):
                return Tool("exec_command", {"cmd": f"cat '{path}'", "login": False})
            case Write(path, text):
                return _patch(f"*** Add File: {path}", *(f"+{line}" for line in text.splitlines()))
            case Edit(path, old, new):
                return _patch(f"*** Update File: {path}", "@@", f"-{old}", f"+{new}")
            case Spawn():
                return Tool("spawn_agent", {"task_name": "helper", "message": SUBAGENT_TASK}, "collaboration")


class CodexCodeMode(Codex):
    """With the default model, which calls its tools from JavaScript."""

    model = "gpt-6.3-astra"
    join = (Tool("wait_agent", {"timeout_ms": 120_000}, "collaboration"),)

    def __repr__(self):
        return "codex-code-mode"

    def translate(self, call):
        tool = super().translate(call)
        if tool.namespace:
            return tool
        return Tool("exec", f"text(await tools.{tool.name}({json.dumps(tool.arguments)}))")


class OlderClaude(Claude):
    age, model = "older", "claude-sonnet-4-6"


class TooOldClaude(OlderClaude):
    age = "too-old"


class OlderCodex(Codex):
    age, trust = "older", ("--dangerously-bypass-hook-trust",)

    def prepare(self, machine, url):
        trusted = f'[projects."{machine.project}"]\ntrust_level = "trusted"\n'
        _write(machine.home / ".codex" / "config.toml", trusted)
        return super().prepare(machine, url)


class Gemini(Program):
    harness, wire, model = "gemini", gemini, "gemini-2.5-pro"

    def prepare(self, machine, url):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
        }
        path = machine.home / ".gemini" / "settings.json"
        _write(path, json.dumps(settings | (json.loads(path.read_text()) if path.exists() else {})))
        return {
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",  # saves a second start of Node
            "GEMINI_API_KEY": KEY,
            "GOOGLE_GEMINI_BASE_URL": url,
        }

    def arguments(self, prompt, model, args):
        return ["--model", model, "--yolo", *args, "-p", prompt]

    def translate(self, call):
        match call:
            case Shell(command, description):
                return Tool("run_shell_command", {"command": command, "description": description})
            case Read(path):
                return Tool("read_file", {"file_path": str(path)})
            case Write(path, text):
                return Tool("write_file", {"file_path": str(path), "content": text})
            case Edit(path, old, new):
                change = {"old_string": old, "new_string": new, "instruction": "Change the line"}
                return Tool("replace", {"file_path": str(path), **change})
            case Spawn():
                return Tool("invoke_agent", {"agent_name": "generalist", "prompt": SUBAGENT_TASK})


class Copilot(Program):
    harness, wire, model = "copilot", chat, "claude-sonnet-4.6"

    def prepare(self, machine, url):
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_ALLOW_ALL": "true",  # this also trusts the project's hooks
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": KEY,
            "XDG_CACHE_HOME": str(machine.root.parent / "copilot-cache"),  # so that it unpacks itself once
        }

    def arguments(self, prompt, model, args):
        return ["--no-color", "--allow-all-tools", "--model", model, *args, "-p", prompt]

    def translate(self, call):
        match call:
            case Shell(command, description):
                return Tool("bash", {"command": command, "description": description})
            case Read(path):
                return Tool("view", {"path": str(path)})
            case Write(path, text):
                return Tool("create", {"path": str(path), "file_text": text})
            case Edit(path, old, new):
                return Tool("edit", {"path": str(path), "old_str": old, "new_str": new})
            case Spawn():
                task = {"name": "helper", "description": "Delegate", "prompt": SUBAGENT_TASK}
                return Tool("task", task | {"agent_type": "general-purpose"})


class OpenCode(Program):
    harness, wire, model = "opencode", chat, "claude-sonnet-4-6"

    def prepare(self, machine, url):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": KEY},
            "models": {self.model: {"limit": {"context": 200_000, "output": 32_000}}},
        }
        settings = {
            "provider": {"scripted": provider},
            "enabled_providers": ["scripted"],
            "share": "disabled",
        }
        off = "AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"
        return {f"OPENCODE_DISABLE_{name}": "true" for name in off} | {
            "OPENCODE_CONFIG_CONTENT": json.dumps(settings),
            "npm_config_offline": "true",  # it tries to install its plugin SDK
        }

    def arguments(self, prompt, model, args):
        # It would put quotes around an argument that has spaces.
        return ["run", "--model", f"scripted/{model}", *args, *prompt.split()]

    def translate(self, call):
        match call:
            case Shell(command, description):
                return Tool("bash", {"command": command, "description": description})
            case Read(path):
                return Tool("read", {"filePath": str(path)})
            case Write(path, text):
                return Tool("write", {"filePath": str(path), "content": text})
            case Edit(path, old, new):
                return Tool("edit", {"filePath": str(path), "oldString": old, "newString": new})
            case Spawn():
                task = {"description": "Delegate", "prompt": SUBAGENT_TASK, "subagent_type": "general"}
                return Tool("task", task)


class Pi(Program):
    harness, wire, model = "pi", chat, "claude-sonnet-4-6"
    trust = ("--approve",)

    def prepare(self, machine, url):
        models = [{"id": self.model, "contextWindow": 200_000}]
        provider = {"baseUrl": f"{url}/v1", "api": "openai-completions", "apiKey": KEY, "models": models}
        _write(machine.home / ".pi/agent/models.json", json.dumps({"providers": {"scripted": provider}}))
        # Or a history as short as a test's is never compacted.
        _write(machine.home / ".pi/agent/settings.json", json.dumps({"compaction": {"keepRecentTokens": 1}}))
        return {"PI_OFFLINE": "1"}

    def arguments(self, prompt, model, args):
        return ["--model", f"scripted/{model}", *self.trust, *args, "-p", prompt]

    def translate(self, call):
        match call:
            case Shell(command):
                return Tool("bash", {"command": command})
            case Read(path):
                return Tool("read", {"path": str(path)})
            case Write(path, text):
                return Tool("write", {"path": str(path), "content": text})
            case Edit(path, old, new):
                return Tool("edit", {"path": str(path), "edits": [{"oldText": old, "newText": new}]})


CLAUDE, CODEX, CODEX_CODE_MODE, GEMINI, COPILOT, OPENCODE, PI = ALL = (
    Claude(),
    Codex(),
    CodexCodeMode(),
    Gemini(),
    Copilot(),
    OpenCode(),
    Pi(),
)
OLDER_CLAUDE, OLDER_CODEX, TOO_OLD_CLAUDE = OlderClaude(), OlderCodex(), TooOldClaude()


def _patch(*lines):
    return Tool("apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch"]))


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
