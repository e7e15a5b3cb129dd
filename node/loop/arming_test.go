package loop

import (
	"testing"

	"reefnode/node/survey"
)

func TestTheEndOfOneSurveyDoesNotStartTheNext(t *testing.T) {
	r, here := newRig(t, true, Memory{}), at(cell(5, 5), 0)
	r.loop.options.FreshArming = true
	r.send(ready, here, in(OtherMode), ready, here).wantPhase(survey.Standby, "")
	r.quiet()
	r.send(Heartbeat{Kind: Sub, Mode: Guided}, ready).wantPhase(survey.Steering, "auto-start")
}
