package collect

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	common "go.opentelemetry.io/proto/otlp/common/v1"
	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	"google.golang.org/protobuf/proto"

	"example.com/intutic/fixtures/fakeengine"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/yamlrules/assess"
	"example.com/intutic/gatecore/yamlrules/record"
)

const anyTool = `id: a
version: "1"
title: T
severity: low
enforce: true
decision: {select: 'true', view: session, instructions: I, options: {bad: B, unsure: U}, match_option: bad, abstain_option: unsure, match_threshold: 0.9, deny_threshold: 0.9}`

// running is a collector on a free port. Its stop ends it, and gives its error.
type running struct {
	*testing.T
	url, file string
	stop      func() error
}

func start(t *testing.T, script fakeengine.ProviderScript, patience time.Duration) running {
	provider, dir := fakeengine.StartProvider(script), t.TempDir()
	t.Cleanup(provider.Close)
	os.WriteFile(filepath.Join(dir, "a.yaml"), []byte(anyTool), 0o600)
	config, _ := provider.WriteConfig(t.TempDir(), "")
	file := filepath.Join(t.TempDir(), "records")
	rules, err := assess.NewPassive(home.Home{Getenv: func(string) string { return fakeengine.Token }},
		assess.Source{Dirs: []string{dir}, Config: config}, record.Options{File: file}, nil, func(error) {})
	if err != nil {
		t.Fatal(err)
	}
	l, err := Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- serve(ctx, l, rules, patience) }()
	return running{t, "http://" + l.Addr().String() + "/v1/logs", file, func() error {
		cancel()
		return <-ended
	}}
}

func logOf(name string, pairs ...string) *logs.LogRecord {
	log := &logs.LogRecord{EventName: name}
	for pair := range slices.Chunk(pairs, 2) {
		log.Attributes = append(log.Attributes, &common.KeyValue{
			Key:   pair[0],
			Value: &common.AnyValue{Value: &common.AnyValue_StringValue{StringValue: pair[1]}},
		})
	}
	return log
}

func batch(n int, output string) []byte {
	log := logOf("codex.tool_result", "tool_name", "shell", "arguments", `{"command":"ls"}`, "output", output)
	return export(slices.Repeat([]*logs.LogRecord{log}, n)...)
}

func export(records ...*logs.LogRecord) []byte {
	body, _ := proto.Marshal(&logs.LogsData{
		ResourceLogs: []*logs.ResourceLogs{{ScopeLogs: []*logs.ScopeLogs{{LogRecords: records}}}},
	})
	return body
}

func (c running) post(want int, body []byte, headers ...string) []byte {
	c.Helper()
	req, _ := http.NewRequest(http.MethodPost, c.url, bytes.NewReader(body))
	req.Header.Set("Content-Type", protobuf)
	for pair := range slices.Chunk(headers, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		c.Fatal(err)
	}
	defer res.Body.Close()
	reply, _ := io.ReadAll(res.Body)
	if res.StatusCode != want {
		c.Errorf("got %d %s, want %d", res.StatusCode, reply, want)
	}
	return reply
}

func (c running) count(text string) int {
	records, _ := os.ReadFile(c.file)
	return strings.Count(string(records), text)
}

func (c running) await(text string) {
	for end := time.Now().Add(time.Minute); c.count(text) == 0 && time.Now().Before(end); {
		time.Sleep(5 * time.Millisecond)
	}
}

func zipped(body []byte) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	w.Write(body)
	w.Close()
	return b.Bytes()
}

func TestTelemetryGivesAFindingAndNeverADeny(t *testing.T) {
	c := start(t, fakeengine.Answer("bad", 1), time.Hour)
	c.post(200, zipped(batch(1, "out")), "Content-Encoding", "gzip")
	c.await(`"finding"`)
	if err := c.stop(); err != nil || c.count(`"finding"`) != 1 || c.count("history_origin_unknown") != 2 ||
		c.count(`"deny_candidate":false`) != 1 {
		t.Errorf("%d findings: %v", c.count(`"finding"`), err)
	}
}

func TestAFullQueueSkipsAndTheSenderIsAnsweredAtOnce(t *testing.T) {
	c := start(t, fakeengine.Faults["late"], time.Hour)
	c.post(200, batch(maxJobs+3, "out"))
	if n := c.count(`"status":"skipped","reason":"queue_full"`); n != 3 {
		t.Errorf("%d were dropped", n)
	}
	if err := c.stop(); err != nil || c.count(`"status":"skipped","reason":"collector_shutdown"`) != maxJobs {
		t.Errorf("%d were skipped at shutdown: %v", c.count("collector_shutdown"), err)
	}
}

func TestTheQueueIsBoundedInBytes(t *testing.T) {
	c := start(t, fakeengine.Faults["late"], time.Hour)
	c.post(200, batch(1, "holds the worker"))
	for range 3 {
		c.post(200, batch(1, strings.Repeat("x", 3<<20)))
	}
	c.stop()
	if c.count(`"status":"skipped","reason":"queue_bytes_limit"`) != 1 {
		t.Error("9 MiB were queued")
	}
}

func TestWorkThatWaitedTooLongIsSkipped(t *testing.T) {
	c := start(t, fakeengine.Answer("bad", 1), -1)
	c.post(200, batch(1, "out"))
	c.await("queue_expired")
	c.stop()
	if c.count(`"status":"skipped","reason":"queue_expired"`) != 1 {
		t.Error("it did not expire")
	}
}

func TestWhatIsNotOTLPLogsIsRefused(t *testing.T) {
	c := start(t, fakeengine.Answer("bad", 1), time.Hour)
	defer c.stop()
	c.post(415, []byte("{}"), "Content-Type", "application/json")
	c.post(415, nil, "Content-Encoding", "br")
	c.post(400, []byte("\xff\xff"))
	c.post(400, []byte("plain"), "Content-Encoding", "gzip")
	c.post(413, zipped(make([]byte, maxBodyBytes+1)), "Content-Encoding", "gzip")
	if reply := c.post(200, export(logOf("api_request"), logOf("api_request"))); !bytes.Equal(reply[2:4],
		[]byte{1 << 3, 2}) {
		t.Errorf("the reply does not count 2 rejected records: %q", reply)
	}
}

func TestALostRecordFailsTheRequestAndTheExit(t *testing.T) {
	c := start(t, fakeengine.Faults["late"], time.Hour)
	os.Mkdir(c.file, 0o700)
	c.post(503, batch(maxJobs+1, "out"))
	if c.stop() == nil {
		t.Error("it ended well")
	}
}

func TestEachAgentsRecordBecomesItsEvent(t *testing.T) {
	for want, log := range map[string]*logs.LogRecord{
		"claude-code command.result ls -l observed": logOf("claude_code.tool_result", "tool_name", "Bash",
			"tool_parameters", `{"full_command":"ls -l"}`),
		"claude-code file.read /a observed": logOf("", "service.name", "claude-code", "event.name",
			"tool_result", "tool_name", "Read", "tool_input", `{"file_path":"/a"}`),
		"codex command.result ls result": logOf("codex.tool_result", "tool_name", "shell", "arguments",
			`{"command":"ls"}`, "output", "a"),
		"gemini-cli file.write /b observed": logOf("gemini_cli.tool_call", "function_name", "write_file",
			"function_args", `{"file_path":"/b"}`),
		"codex permission.denied":                      logOf("codex.tool_decision", "decision", "denied"),
		"unknown network.indicator http://h/ observed": logOf("", "gen_ai.tool.name", "get", "url.full", "http://h/"),
		"claude-code prompt.user":                      logOf("claude_code.user_prompt", "prompt", "hello"),
	} {
		events, phase := toEvents(nil, log)
		e := events[0]
		if got := strings.Join(strings.Fields(e.SourceAgent+" "+e.Type+" "+e.Command+e.FilePath+e.URL+" "+phase),
			" "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
