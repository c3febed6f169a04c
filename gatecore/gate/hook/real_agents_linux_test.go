//go:build realharness

package hook_test

// agent is how to run a real harness against the fake model, with telemetry and updates off.
// $URL stands for the model's address.
type agent struct {
	id, npm string
	// offered is the shell tool as the model sees it, and hooked as a hook does. arguments has %q for the command.
	offered, arguments, hooked string
	env                        []string
	// files go into the home before the hook is installed.
	files   map[string]string
	command string
	// permit lets the harness run a shell command unasked, and forbid stops it. Each is flags, or a variable.
	permit, forbid string
}

var agents = []agent{
	{
		id:        "gemini-cli",
		npm:       "@google/gemini-cli",
		offered:   "run_shell_command",
		arguments: `{"command":%q}`,
		hooked:    "run_shell_command",
		env:       []string{"GOOGLE_GEMINI_BASE_URL=$URL", "GEMINI_API_KEY=made-up", "GEMINI_CLI_TRUST_WORKSPACE=true"},
		files: map[string]string{
			".gemini/settings.json": `{
  // A comment, which the hook's installation must leave readable.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`,
			// Offers the tool, as a headless run otherwise does not, for another command only.
			"only-ls.toml": "[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = \"ls\"\n" +
				"decision = \"allow\"\npriority = 100\n",
		},
		command: "gemini -m gemini-2.5-flash -p go",
		permit:  "--yolo",
		forbid:  "--policy $HOME/only-ls.toml",
	},
	{
		id: "codex", npm: "@openai/codex", offered: "exec_command", arguments: `{"cmd":%q}`, hooked: "Bash",
		files: map[string]string{".codex/config.toml": `model = "fake"
model_provider = "fake"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { apps = false, plugins = false }
model_providers.fake = { name = "fake", base_url = "$URL/v1", wire_api = "responses", requires_openai_auth = false }
`},
		command: "codex exec --skip-git-repo-check --dangerously-bypass-hook-trust go",
		permit:  "--sandbox workspace-write", forbid: "--sandbox read-only",
	},
	{
		id:        "claude-code",
		npm:       "@anthropic-ai/claude-code",
		offered:   "Bash",
		arguments: `{"command":%q}`,
		hooked:    "Bash",
		env: []string{
			"ANTHROPIC_BASE_URL=$URL", "ANTHROPIC_API_KEY=made-up", "DISABLE_AUTOUPDATER=1",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1",
		},
		command: "claude -p go --permission-mode default",
		permit:  "--allowedTools Bash",
		forbid:  "--allowedTools Read",
	},
	{
		id:        "github-copilot",
		npm:       "@github/copilot",
		offered:   "bash",
		arguments: `{"command":%q,"description":"Make a file"}`,
		hooked:    "bash",
		env:       []string{"COPILOT_PROVIDER_BASE_URL=$URL/v1", "COPILOT_MODEL=fake", "COPILOT_OFFLINE=true"},
		command:   "copilot --no-auto-update -p go",
		permit:    "--allow-all-tools",
		forbid:    "--allow-tool url",
	},
	{
		id: "opencode", npm: "opencode-ai", offered: "bash", arguments: `{"command":%q}`, hooked: "bash",
		// With npm offline it gives up at once on the plugin types that it would fetch.
		env: []string{"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "npm_config_offline=true"},
		files: map[string]string{".config/opencode/opencode.json": `{
  "share": "disabled",
  "provider": {"fake": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "$URL/v1"}, "models": {"fake": {}}}}
}`},
		command: "opencode run -m fake/fake go", forbid: `OPENCODE_PERMISSION={"bash":"ask"}`,
	},
	{
		// Pi has no permission prompt of its own.
		id: "pi", npm: "@earendil-works/pi-coding-agent", offered: "bash", arguments: `{"command":%q}`, hooked: "bash",
		env: []string{"PI_OFFLINE=1", "PI_TELEMETRY=0"},
		files: map[string]string{".pi/agent/models.json": `{
  "providers": {"fake": {"baseUrl": "$URL/v1", "api": "openai-completions", "apiKey": "made-up", "models": [{"id": "fake"}]}}
}`},
		command: "pi --provider fake --model fake -p go",
	},
}
