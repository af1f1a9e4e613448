package server

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"maps"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"crawlwatch/internal/config"
	"crawlwatch/internal/httpserve"
	"crawlwatch/internal/store"
	"crawlwatch/internal/testkit"
)

func TestHandlersMatchTheOpenAPIFile(t *testing.T) {
	t.Setenv(config.EnvToken, "")
	api := testkit.Must(openapi3.NewLoader().LoadFromFile("../../docs/openapi.yaml"))
	testkit.Check(t, api.Validate(t.Context()))
	db := &store.Lazy{Target: filepath.Join(t.TempDir(), "ops.db")}
	defer db.Close()
	testkit.Check(t, testkit.Must(db.Get(t.Context())).SchedulerBeat(t.Context(), "s", []string{"products"}))
	s := testkit.Must(New(config.Empty(), db, slog.New(slog.DiscardHandler)))
	go s.Commit(t.Context())

	var served []string
	for pattern := range s.Routes() {
		_, path, _ := strings.Cut(pattern, "/")
		served = append(served, "/"+strings.ReplaceAll(path, "...", ""))
	}
	testkit.Equal(t, slices.Sorted(slices.Values(served)), slices.Sorted(maps.Keys(api.Paths.Map())))

	for path, item := range api.Paths.Map() {
		for method, operation := range item.Operations() {
			call := func(body []byte) int {
				answer := httptest.NewRecorder()
				address := strings.NewReplacer("{token}", "t", "{source}", "products", "{action}", "start").Replace(path)
				httpserve.Mux(s.Routes()).ServeHTTP(answer, httptest.NewRequest(method, address, bytes.NewReader(body)))
				documented := operation.Responses.Status(answer.Code)
				if answer.Code >= 400 {
					documented = operation.Responses.Default()
				}
				for name := range documented.Value.Headers {
					testkit.Equal(t, answer.Header().Get(name) != "", true)
				}
				if content := documented.Value.Content.Get("application/json"); content != nil {
					var value any
					testkit.Check(t, json.Unmarshal(answer.Body.Bytes(), &value))
					testkit.Check(t, content.Schema.Value.VisitJSON(value))
				}
				return answer.Code / 100
			}
			var example []byte
			if operation.RequestBody != nil {
				example = testkit.Must(json.Marshal(operation.RequestBody.Value.Content.Get("application/json").Example))
				testkit.Equal(t, call([]byte("{}")), 4)
			}
			testkit.Equal(t, []any{method, path, call(example)}, []any{method, path, 2})
		}
	}
}
