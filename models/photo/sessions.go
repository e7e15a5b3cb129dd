package photo

import (
	"strings"
	"sync"

	"reefnode/models/onnx"
)

// sessions runs a model for any number of goroutines. It keeps a session for
// each that has been running at once.
type sessions struct {
	model *onnx.Model
	mutex sync.Mutex
	idle  []*onnx.Session
}

func newSessions(m *onnx.Model) *sessions {
	return &sessions{model: m, idle: []*onnx.Session{m.NewSession()}}
}

func (s *sessions) run(in, out []float32) error {
	s.mutex.Lock()
	// Each of ONNX Runtime's sessions would hold the weights again.
	if strings.HasPrefix(s.model.Engine(), "onnxruntime") {
		defer s.mutex.Unlock()
		return s.idle[0].Run(in, out)
	}
	if len(s.idle) == 0 {
		s.idle = append(s.idle, s.model.NewSession())
	}
	session := s.idle[len(s.idle)-1]
	s.idle = s.idle[:len(s.idle)-1]
	s.mutex.Unlock()

	err := session.Run(in, out)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.idle = append(s.idle, session)
	return err
}
