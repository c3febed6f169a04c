//go:build unix

package main

import (
	"bufio"
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	common "go.opentelemetry.io/proto/otlp/common/v1"
	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	"google.golang.org/protobuf/proto"

	"example.com/intutic/fixtures/testgate"
)

func TestCollectWritesFindingsUntilItIsInterrupted(t *testing.T) {
	g := testgate.New(t)
	g.Must(os.WriteFile(filepath.Join(g.Root, "r.yaml"),
		[]byte("{id: r, version: '1', title: T, severity: low, expr: event.command == 'ls'}"), 0o600))
	cmd := gateCommand(g, "", "collect", "--rules-dir", ".", "--addr", "127.0.0.1:0")
	var records bytes.Buffer
	cmd.Stdout = &records
	stderr, err := cmd.StderrPipe()
	g.Must(err)
	g.Must(cmd.Start())
	defer cmd.Process.Kill()
	greeting, err := bufio.NewReader(stderr).ReadString('\n')
	g.Must(err)

	body, err := proto.Marshal(&logs.LogsData{
		ResourceLogs: []*logs.ResourceLogs{{ScopeLogs: []*logs.ScopeLogs{{LogRecords: []*logs.LogRecord{{
			EventName: "codex.tool_result",
			Attributes: []*common.KeyValue{
				{Key: "command", Value: &common.AnyValue{Value: &common.AnyValue_StringValue{StringValue: "ls"}}},
			},
		}}}}}},
	})
	g.Must(err)
	res, err := http.Post(strings.Fields(greeting)[2], "application/x-protobuf", bytes.NewReader(body))
	g.Must(err)
	res.Body.Close()
	g.Must(cmd.Process.Signal(os.Interrupt))
	if err := cmd.Wait(); err != nil || res.StatusCode != http.StatusOK || !strings.Contains(records.String(),
		`"source_type":"otel","observed_event_type":"tool.result","observed_actor":"tool","observed_command":"ls"`) {
		t.Errorf("it answered %d, ended with %v, and wrote: %s", res.StatusCode, err, &records)
	}
}
