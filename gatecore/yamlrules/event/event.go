// Package event is the harness-neutral form of what an agent did, as YAML rules select it and
// records carry it. It is not public API.
package event

import (
	"slices"
	"strings"
)

// Values of SourceType.
const (
	FromHook       = "hook"
	FromTranscript = "artifact"
	FromTelemetry  = "otel"
)

// The types of events that are not about a tool.
const (
	SessionStart = "session.start"
	SessionEnd   = "session.end"
	Prompt       = "prompt.user"
)

// Agent is the name that records have for a harness, or "unknown".
func Agent(harness string) string {
	const known = `claude-code cowork codex gemini-cli cursor windsurf copilot vscode opencode openclaw antigravity factory
		grok devin-cli hermes kimi-code pi qwen-code cline amp auggie kiro muse-code goose kilo openhands crush junie`
	if name := strings.TrimPrefix(harness, "github-"); slices.Contains(strings.Fields(known), name) {
		return name
	}
	return "unknown"
}

// Evidence says where an event can be found again.
type Evidence struct {
	ArtifactType string `json:"artifact_type"`
	LocalPath    string `json:"local_path,omitempty"`
	Line         int    `json:"line,omitempty"`
	RowID        int    `json:"rowid,omitempty"`
	JSONPointer  string `json:"json_pointer,omitempty"`
	SHA256       string `json:"sha256,omitempty"`
}

// Event is one thing that happened. Its fields tagged `rule:"-"` are hidden from expressions.
type Event struct {
	ID              string `json:"event_id" rule:"-"`
	Timestamp       string `json:"timestamp,omitempty"`
	SourceAgent     string `json:"source_agent"`
	SourceType      string `json:"source_type"`
	SessionID       string `json:"session_id,omitempty"`
	SessionTreeID   string `json:"session_tree_id,omitempty"`
	ParentSessionID string `json:"parent_session_id,omitempty"`
	SubAgent        string `json:"sub_agent,omitempty"`
	SubAgentID      string `json:"sub_agent_id,omitempty"`
	ProjectPath     string `json:"project_path,omitempty"`
	Model           string `json:"model,omitempty"`
	ModelProvider   string `json:"model_provider,omitempty"`
	GitBranch       string `json:"git_branch,omitempty"`
	Entrypoint      string `json:"entrypoint,omitempty"`
	CLIVersion      string `json:"cli_version,omitempty"`

	Actor      string `json:"actor,omitempty"`
	Type       string `json:"event_type"`
	ToolName   string `json:"tool_name,omitempty"`
	ToolCallID string `json:"tool_call_id,omitempty"`
	Command    string `json:"command,omitempty"`
	FilePath   string `json:"file_path,omitempty"`
	URL        string `json:"url,omitempty"`
	MCPServer  string `json:"mcp_server,omitempty"`
	MCPTool    string `json:"mcp_tool,omitempty"`
	ExitCode   *int   `json:"exit_code,omitempty"`
	DurationMs *int   `json:"duration_ms,omitempty"`
	DiffSHA256 string `json:"diff_sha256,omitempty"`
	DiffBytes  int    `json:"diff_bytes,omitempty"`

	Decision         string `json:"decision,omitempty"`
	ApprovalRequired *bool  `json:"approval_required,omitempty"`
	ApprovalDecision string `json:"approval_decision,omitempty"`
	ApprovalReason   string `json:"approval_reason,omitempty"`

	Content                 string `json:"content,omitempty"`
	ContentBytes            int    `json:"content_bytes,omitempty"`
	ContentTruncated        bool   `json:"content_truncated,omitempty"`
	ContentPreview          string `json:"content_preview,omitempty"`
	ContentPreviewTruncated bool   `json:"content_preview_truncated,omitempty"`
	// Previewed is the text that ContentPreview was cut from, as far as a secret in that may reach.
	Previewed string `json:"-" rule:"-"`
	// ToolInput and ToolResult are JSON text.
	ToolInput           string `json:"tool_input,omitempty"`
	ToolInputBytes      int    `json:"tool_input_bytes,omitempty"`
	ToolInputTruncated  bool   `json:"tool_input_truncated,omitempty"`
	ToolResult          string `json:"tool_result,omitempty"`
	ToolResultBytes     int    `json:"tool_result_bytes,omitempty"`
	ToolResultTruncated bool   `json:"tool_result_truncated,omitempty"`
	// ContentOmitted names the bodies that a record leaves out.
	ContentOmitted []string `json:"content_omitted,omitempty"`

	Tags       []string `json:"tags,omitempty"`
	Confidence string   `json:"confidence"`
	Evidence   Evidence `json:"evidence" rule:"-"`
}
