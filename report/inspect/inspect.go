// Package inspect says what a raster, site, survey or model file holds.
package inspect

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"reefnode/models/onnx"
	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site"
)

// File returns a [Raster], [Site], [Survey] or [Model]. progress hears what
// share of a raster has been read.
func File(ctx context.Context, path string, progress func(share float64)) (any, error) {
	f, err := os.Open(path)
	if err != nil {
		return ofRaster(ctx, path, progress) // it may name a part of one
	}
	defer f.Close()
	switch ext := strings.ToLower(filepath.Ext(path)); {
	case survey.Sniff(f) || ext == ".db":
		return ofSurvey(path)
	case site.Sniff(f) || ext == ".site":
		s, _, err := site.Open(path)
		if err != nil {
			return nil, err
		}
		return OfSite(s), nil
	case ext == ".onnx":
		m, err := onnx.Open(path)
		if err != nil {
			return nil, err
		}
		return Model{"model", m.Describe()}, nil
	}
	return ofRaster(ctx, path, progress)
}

// Model describes an ONNX file.
type Model struct {
	Kind string `json:"kind"`
	onnx.Description
}

// Site describes a site.
type Site struct {
	Kind         string     `json:"kind"`
	Name         string     `json:"name"`
	Synthetic    bool       `json:"synthetic"`
	Inputs       []string   `json:"inputs"`
	Notes        []string   `json:"notes,omitempty"`
	Width        int        `json:"width"`
	Height       int        `json:"height"`
	Cell         float64    `json:"cell_m"`
	EPSG         int        `json:"epsg"`
	Geotransform [6]float64 `json:"geotransform"`
	Bands        int        `json:"bands"`
	Classes      []string   `json:"classes"`
	MappedCells  int        `json:"mapped_cells"`
	Mapped       float64    `json:"mapped_ha"`
	Navigable    float64    `json:"navigable_ha"`
	Flyable      bool       `json:"flyable"`
	MinDepth     float64    `json:"min_depth_m,omitempty"`
	Margin       float64    `json:"margin_m,omitempty"`
	Wavelengths  []float64  `json:"wavelengths_nm,omitempty"`
	Features     int        `json:"features,omitempty"`
	Method       string     `json:"method,omitempty"`
	UnmixerRMSE  []float64  `json:"unmixer_rmse,omitempty"`
	ImageRMSE    []float64  `json:"image_model_rmse,omitempty"`
}

// OfSite describes a site that is already open.
func OfSite(s *site.Site) *Site {
	g := s.Grid
	d := &Site{
		Kind: "site", Name: s.Name, Synthetic: s.Synthetic, Inputs: s.Inputs, Notes: s.Notes,
		Width: g.Width, Height: g.Height, Cell: g.Cell, EPSG: g.EPSG, Geotransform: g.Transform(),
		Bands: len(s.Prior), Classes: s.Classes, MappedCells: site.Count(s.Mapped),
	}
	d.Mapped = float64(d.MappedCells) * g.Cell * g.Cell / 1e4
	if c := s.Chart; c != nil {
		cells := 0
		for i := range c.Depth {
			if c.Navigable(i) {
				cells++
			}
		}
		d.Navigable, d.Flyable = float64(cells)*c.Grid.Cell*c.Grid.Cell/1e4, cells > 0
		d.MinDepth, d.Margin = c.MinDepth, c.Margin
	}
	if s.Image != nil {
		d.ImageRMSE = s.Image.CoverRMSE
	}
	if m := s.Spectral; m != nil {
		d.Wavelengths, d.Features, d.Method, d.UnmixerRMSE = m.Wavelengths, m.Features, m.Method, m.CoverRMSE
	}
	return d
}

// Progress is how far a survey has come.
type Progress struct {
	Samples   int            `json:"samples"`
	Photos    int            `json:"photos,omitempty"`             // of the samples
	Labels    int            `json:"labels,omitempty"`             // likewise
	Summaries int            `json:"summaries_received,omitempty"` // of cells, from other surveys
	Rejected  map[string]int `json:"rejected,omitempty"`
	Alerts    map[string]int `json:"alerts,omitempty"`
	Skipped   map[string]int `json:"skipped,omitempty"`
	Distance  float64        `json:"distance_m"`
	Duration  float64        `json:"duration_s"`
	Phase     string         `json:"phase"`
	Stage     string         `json:"stage,omitempty"`
	EndReason string         `json:"end_reason"`
}

// OfMemory describes a survey's state.
func OfMemory(m *loop.Memory) Progress {
	return Progress{m.Samples + m.Labels, m.Photos, m.Labels, m.Summaries, m.Rejected, m.Alerts, m.Skipped, m.Pose.Distance, m.Time.Seconds(), m.Phase.String(), string(m.Stage), m.EndReason()}
}

// Survey describes a survey file.
type Survey struct {
	Kind string `json:"kind"`
	// Loss says what is missing from the file, if anything; Damage gives a damaged one's figures.
	Loss      string         `json:"loss,omitempty"`
	Damage    *survey.Damage `json:"damage,omitempty"`
	Format    int            `json:"format"`
	Site      string         `json:"site"`
	Simulated bool           `json:"simulated"`
	Started   time.Time      `json:"started,omitzero"`
	Progress
	Records uint64         `json:"records"`
	Mission survey.Mission `json:"mission"`
}

// ofSurvey reads every record, so it also checks the whole file.
func ofSurvey(path string) (*Survey, error) {
	f, err := survey.Salvage(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var name string
	if s, _, err := node.SiteOf(f); err == nil {
		name = s.Name
	} else if !errors.Is(err, survey.ErrSiteLost) {
		return nil, err
	}
	var memory loop.Memory
	err = f.Replay(0, func(r survey.Record) error { memory.Apply(r); return nil })
	return &Survey{"survey", f.Loss(memory.Skipped), f.Damage, f.Format, name, f.Simulated, f.Started, OfMemory(&memory), memory.Records, f.Mission}, err
}
