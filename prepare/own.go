package prepare

import (
	"errors"
	"fmt"

	"reefnode/models/chain"
)

// OwnModels are the user's spectral models, with what a plain export leaves unsaid.
type OwnModels struct {
	Encoder, Decoder, Unmixer OwnModel
	Scaling                   string // as [chain.ParseScaling] reads it
	UnmixerTakes              string // [chain.Spectra] or [chain.Features]; empty goes by its width
}

// OwnModel is an ONNX file.
type OwnModel struct {
	Path      string   // empty for none
	Reference []string // files of an input and its output; may be nil
}

func (m OwnModels) validate(hasLibrary bool) error {
	for role, model := range map[string]OwnModel{chain.Encoder: m.Encoder, chain.Decoder: m.Decoder, chain.Unmixer: m.Unmixer} {
		if model.Reference != nil && (model.Path == "" || len(model.Reference) != 2) {
			return fmt.Errorf("--%s-reference is two files, IN,OUT, and goes with --%[1]s", role)
		}
	}
	encoder, unmixer := m.Encoder.Path != "", m.Unmixer.Path != ""
	switch _, err := chain.ParseScaling(m.Scaling); {
	case err != nil:
		return fmt.Errorf("--scaling: %w", err)
	case m.Decoder.Path != "" && !encoder:
		return errors.New("--decoder needs the --encoder whose features it takes")
	case encoder && !unmixer && !hasLibrary:
		return errors.New("--encoder needs --unmixer, or a --library to fit cover to its features")
	case m.Scaling != "" && !encoder && !unmixer:
		return errors.New("--scaling describes an --encoder or --unmixer, and there is neither")
	case m.UnmixerTakes != "" && !unmixer:
		return errors.New("--unmixer-takes goes with --unmixer")
	}
	return nil
}
