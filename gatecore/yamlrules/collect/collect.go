// Package collect receives agents' OpenTelemetry logs on this machine, and runs the YAML rules on
// them. It only advises. It is not public API.
package collect

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"time"

	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/yamlrules/assess"
	"example.com/intutic/gatecore/yamlrules/record"
)

const (
	maxBodyBytes = 4 << 20
	protobuf     = "application/x-protobuf"
	// closingTime is what requests in progress, and then the last records, each get at shutdown.
	closingTime = 5 * time.Second
)

// Listen opens a loopback address. Any other is refused, since senders are not authenticated.
func Listen(addr string) (net.Listener, error) {
	if host, _, err := net.SplitHostPort(addr); err != nil || !record.IsLoopback(host) {
		return nil, advice.Errorf("%s is not a loopback address and port, and the collector checks no sender", addr).
			Next("pass --addr 127.0.0.1:4318")
	}
	l, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, advice.About(err).Next("stop what listens there, or pass another --addr")
	}
	return l, nil
}

// Serve answers until ctx ends, and then skips the work that is left. It fails if any record was lost.
func Serve(ctx context.Context, l net.Listener, rules *assess.Passive) error {
	return serve(ctx, l, rules, maxWait)
}

func serve(ctx context.Context, l net.Listener, rules *assess.Passive, patience time.Duration) error {
	c := &collector{rules, &queue{rules: rules, jobs: make(chan queued, maxJobs), patience: patience}}
	// Neither a sender that hangs up nor a signal may cut off records.
	delivering, stopDelivering := context.WithCancel(context.Background())
	defer stopDelivering()
	working, stopWorking := context.WithCancelCause(delivering)
	drained := make(chan struct{})
	go func() {
		c.queue.work(working, func() { _ = rules.Out.Flush(delivering) }) // Lost tells of it
		close(drained)
	}()

	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/logs", func(w http.ResponseWriter, r *http.Request) { c.receive(delivering, w, r) })
	server := &http.Server{Handler: mux, ReadTimeout: 30 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}

	stopWorking(shutdown)
	closing, stop := context.WithTimeout(context.Background(), closingTime)
	defer stop()
	if server.Shutdown(closing) != nil {
		server.Close()
	}
	c.queue.close()
	defer time.AfterFunc(closingTime, stopDelivering).Stop()
	<-drained
	_ = rules.Out.Flush(delivering)
	return errors.Join(err, rules.Out.Lost())
}

type collector struct {
	rules *assess.Passive
	queue *queue
}

func (c *collector) receive(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	data, status, err := read(r)
	if err != nil {
		http.Error(w, err.Error(), status)
		return
	}
	unmapped := 0
	for _, resource := range data.GetResourceLogs() {
		for _, scope := range resource.GetScopeLogs() {
			for _, log := range scope.GetLogRecords() {
				if events, phase := toEvents(resource.GetResource().GetAttributes(), log); events == nil {
					unmapped++
				} else {
					c.queue.offer(c.rules.Admit(events, phase))
				}
			}
		}
	}
	if err := c.rules.Out.Flush(ctx); err != nil {
		http.Error(w, "the collector cannot write its records", http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", protobuf)
	w.Write(response(unmapped))
}

// read decodes an export request as LogsData, which has the same wire form and does not link gRPC.
func read(r *http.Request) (data *logs.LogsData, status int, err error) {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != protobuf {
		return nil, http.StatusUnsupportedMediaType,
			errors.New("only protobuf is taken: set OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf")
	}
	var body io.Reader = http.MaxBytesReader(nil, r.Body, maxBodyBytes)
	switch r.Header.Get("Content-Encoding") {
	case "", "identity":
	case "gzip":
		body, err = gzip.NewReader(body)
		if err != nil {
			return nil, http.StatusBadRequest, fmt.Errorf("the body is not gzip: %w", err)
		}
	default:
		return nil, http.StatusUnsupportedMediaType, errors.New("only gzip, or no compression, is taken")
	}
	raw, err := io.ReadAll(io.LimitReader(body, maxBodyBytes+1))
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong || len(raw) > maxBodyBytes {
		return nil, http.StatusRequestEntityTooLarge, errors.New("the body is over 4 MiB: export smaller batches")
	}
	data = new(logs.LogsData)
	if err == nil {
		err = proto.Unmarshal(raw, data)
	}
	if err != nil {
		return nil, http.StatusBadRequest, fmt.Errorf("the body is not OTLP logs: %w", err)
	}
	return data, http.StatusOK, nil
}

// response is an ExportLogsServiceResponse: empty, or a partial_success (field 1) that has
// rejected_log_records (1) and error_message (2).
func response(unmapped int) []byte {
	if unmapped == 0 {
		return nil
	}
	partial := protowire.AppendVarint(protowire.AppendTag(nil, 1, protowire.VarintType), uint64(unmapped))
	partial = protowire.AppendString(protowire.AppendTag(partial, 2, protowire.BytesType),
		"these records describe no agent activity")
	return protowire.AppendBytes(protowire.AppendTag(nil, 1, protowire.BytesType), partial)
}
