// Package record writes what YAML rules found as NDJSON, at schema 0.6.0, to stdout, a file or an
// HTTP endpoint. It is not public API.
package record

import (
	"crypto/rand"
	"encoding/hex"

	"example.com/intutic/gatecore/yamlrules/event"
)

// Schema is the version of every record.
const Schema = "0.6.0"

// The statuses of an assessment. Only Completed has an answer: the others are never a negative result.
const (
	Completed   = "completed"
	Skipped     = "skipped"
	Timeout     = "timeout"
	Unavailable = "unavailable"
	Invalid     = "invalid_response"
)

// NewID is a prefix and n random bytes in hex.
func NewID(prefix string, n int) string {
	b := make([]byte, n)
	rand.Read(b)
	return prefix + hex.EncodeToString(b)
}

// Origin is the agent and session that a record is about.
type Origin struct {
	SourceAgent   string `json:"source_agent"`
	SourceType    string `json:"source_type"`
	SessionID     string `json:"session_id,omitempty"`
	SessionTreeID string `json:"session_tree_id,omitempty"`
	SubAgentID    string `json:"sub_agent_id,omitempty"`
}

// OriginOf is an event's.
func OriginOf(e event.Event) Origin {
	return Origin{e.SourceAgent, e.SourceType, e.SessionID, e.SessionTreeID, e.SubAgentID}
}

// Assessment is what became of one decision: rule on one call.
type Assessment struct {
	Version   string `json:"version"`
	ID        string `json:"assessment_id"`
	Timestamp string `json:"timestamp"`
	Origin
	ToolCallID string   `json:"tool_call_id,omitempty"`
	EventIDs   []string `json:"action_event_ids"`

	RuleID         string  `json:"rule_id"`
	RuleVersion    string  `json:"rule_version"`
	RuleDigest     string  `json:"rule_digest"`
	View           string  `json:"view"`
	Mode           string  `json:"mode"`
	Provider       string  `json:"provider"`
	ProviderModel  string  `json:"provider_model"`
	ConfigDigest   string  `json:"config_digest"`
	MatchThreshold float64 `json:"match_threshold"`
	DenyThreshold  float64 `json:"deny_threshold,omitempty"`

	RequestID     string             `json:"request_id,omitempty"`
	RequestDigest string             `json:"request_digest,omitempty"`
	ReturnedModel string             `json:"returned_model,omitempty"`
	Status        string             `json:"status"`
	Reason        string             `json:"reason"`
	Choice        string             `json:"choice,omitempty"`
	Probabilities map[string]float64 `json:"probabilities,omitempty"`
	Gaps          []string           `json:"gaps,omitempty"`
	InputEligible bool               `json:"input_eligible"`
	Matched       bool               `json:"matched"`
	DenyCandidate bool               `json:"deny_candidate"`
}

// Finding is a rule's match. Writer.Finding fills in all that the event tells.
type Finding struct {
	ID          string `json:"finding_id"`
	Timestamp   string `json:"timestamp,omitempty"`
	DetectedAt  string `json:"detected_at"`
	RuleID      string `json:"rule_id"`
	RuleVersion string `json:"rule_version"`
	Severity    string `json:"severity"`
	Title       string `json:"title"`
	Origin
	ProjectPathHash string `json:"project_path_hash,omitempty"`
	Model           string `json:"model,omitempty"`

	EventType        string `json:"observed_event_type"`
	Actor            string `json:"observed_actor,omitempty"`
	Command          string `json:"observed_command,omitempty"`
	FilePath         string `json:"observed_file_path,omitempty"`
	URL              string `json:"observed_url,omitempty"`
	MCPServer        string `json:"observed_mcp_server,omitempty"`
	MCPTool          string `json:"observed_mcp_tool,omitempty"`
	Preview          string `json:"observed_content_preview,omitempty"`
	PreviewTruncated bool   `json:"observed_content_preview_truncated,omitempty"`

	Tags         []string         `json:"tags,omitempty"`
	Evidence     []event.Evidence `json:"evidence_refs"`
	EventIDs     []string         `json:"cited_event_ids"`
	AssessmentID string           `json:"assessment_id,omitempty"`
	Gaps         []string         `json:"decision_gaps,omitempty"`
	Redacted     bool             `json:"redacted"`
	Confidence   string           `json:"confidence"`
}

// Enforcement is what a hook made of a call that some rule matched.
type Enforcement struct {
	ID        string `json:"decision_id"`
	Timestamp string `json:"timestamp"`
	Decision  string `json:"decision"`
	Mode      string `json:"mode"`
	Reason    string `json:"reason"`
	Origin
	ToolName         string   `json:"tool_name,omitempty"`
	ToolCallID       string   `json:"tool_call_id,omitempty"`
	EventIDs         []string `json:"action_event_ids"`
	FindingIDs       []string `json:"finding_ids,omitempty"`
	RuleIDs          []string `json:"rule_ids"`
	AssessmentIDs    []string `json:"assessment_ids,omitempty"`
	DenyRuleID       string   `json:"deny_rule_id,omitempty"`
	DenyRuleVersion  string   `json:"deny_rule_version,omitempty"`
	DenyAssessmentID string   `json:"deny_assessment_id,omitempty"`
}

// Summary ends the records of a scan.
type Summary struct {
	// Status is complete, partial or error.
	Status      string `json:"status"`
	Artifacts   int    `json:"artifacts_scanned"`
	Events      int    `json:"events_emitted"`
	Findings    int    `json:"findings_emitted"`
	Indicators  int    `json:"indicators_emitted"`
	Diagnostics int    `json:"diagnostics"`
}

type diagnostic struct {
	Timestamp string `json:"timestamp"`
	Level     string `json:"level"`
	Message   string `json:"message"`
}
