package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reefnode/sim"
	"reefnode/sim/reef"
	"reefnode/sim/seabed"
	"reefnode/site/geo"
)

// size is a generated reef, and how much is sampled of it. Each is ten times the one before.
type size struct {
	name          string
	seed          uint64 // added to -seed, to give reefs that no other measurement uses
	side, samples int
}

var (
	usual = size{"usual", 8101, 100, 2000}
	sizes = []size{{"small", 8100, 32, 200}, usual, {"large", 8102, 316, 20_000}}
)

func (s size) in(name string) string {
	return filepath.Join(cmp.Or(*inputsDir, scratch), s.name, name)
}

func (s size) expand(text string) string {
	return os.Expand(text, func(name string) string {
		if name == "start" {
			return strings.TrimSpace(string(must(os.ReadFile(s.in(reef.StartFile)))))
		}
		return fmt.Sprint(map[string]any{
			"data": must(filepath.Abs(*dataDir)), "seed": *firstSeed + s.seed, "cells": s.side * s.side,
			"samples": s.samples, "few": s.samples / 10, "metres": s.samples, "short": s.samples / 4,
		}[name])
	})
}

// words expands a command line, and makes the inputs that it names.
func (s size) words(line string) []string {
	if _, err := os.Stat(s.in("")); err != nil {
		s.generate()
	}
	words := strings.Fields(s.expand(line))
	for i, word := range words {
		if _, err := os.Stat(s.in(word)); err != nil && words[max(0, i-1)] != "--out" {
			s.derive(word)
		}
	}
	return words
}

// derive makes an input from those that generate wrote, if it is one.
func (s size) derive(name string) {
	const prepare = "reefnode prepare --prior prior.tif --depth depth.tif --boundary boundary.geojson --synthetic "
	if line, ok := map[string]string{
		"reef.site":       prepare + "--library library.csv --out reef.site",
		"camera.site":     prepare + "--image-model photos.onnx --out camera.site",
		"photos.onnx":     "reefnode train photos lessons --points lessons/points.csv --out photos.onnx",
		"flown/survey.db": "reefnode sim reef.site" + fromTruth + "--distance $metres --out flown",
		"packed.tif":      "gdal_translate -q -b 1 -b 10 -b 20 -b 30 -outsize 300% 300% -r cubic -ot UInt16 -scale 0 1 1 20000 -a_nodata 0 -co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=2 spectra.tif packed.tif",
		"rows.npy":        "python executor.py input dense.onnx rows.npy $cells",
	}[name]; ok && !making[name] {
		making[name] = true
		s.run(line, "")
		making[name] = false
	} else if name == "earlier.db" {
		truth := sim.DefaultScene()
		truth.Site, truth.TruthCover, truth.Start = s.in("reef.site"), s.in(reef.CoverFile), must(geo.ParseLatLon(s.expand("$start")))
		check(os.Rename(load("", "", truth).survey(s.samples), s.in(name)))
	}
}

var making = map[string]bool{}

// generate writes the reef, and tables and photos of random places in its water.
func (s size) generate() {
	seed := *firstSeed + s.seed
	r, rng, painter := reef.Generate(seed, s.side), rand.New(rand.NewPCG(seed, 20)), seabed.New(reef.Classes)
	check(os.MkdirAll(s.in(""), 0o700))
	check(r.Write(s.in("")))
	check(painter.WriteLabelled(s.in("lessons"), 60, seed+1))
	check(painter.WriteLabelled(s.in("photos"), s.samples/10, seed))
	check(os.WriteFile(s.in("dense.onnx"), denseEncoder(), 0o600))

	table := func(name, header string, rows int, fill func(row, pixel int) string) {
		text := bytes.NewBufferString(header + "\n")
		for row := 0; row < rows; {
			if pixel := rng.IntN(len(r.Depth)); !math.IsNaN(float64(r.Depth[pixel])) {
				fmt.Fprintln(text, fill(row, pixel))
				row++
			}
		}
		check(os.WriteFile(s.in(name), text.Bytes(), 0o600))
	}
	at := func(pixel int) string { return r.Fine.Unproject(r.Fine.Centre(pixel)).String() }
	values := func(layers [][]float32, pixel int, noise float64) string {
		var cells []string
		for _, layer := range layers {
			cells = append(cells, fmt.Sprintf("%.4f", float64(layer[pixel])+noise*rng.NormFloat64()))
		}
		return strings.Join(cells, ",")
	}
	nm := strings.ReplaceAll(strings.Trim(fmt.Sprint(reef.Wavelengths()), "[]"), " ", ",")
	table("samples.csv", "lat,lon,"+nm, s.samples, func(_, p int) string { return at(p) + "," + values(r.Spectra, p, 0.002) })
	table("mixtures.csv", strings.Join(reef.Classes, ",")+","+nm, s.samples, func(_, p int) string { return values(r.Cover, p, 0) + "," + values(r.Spectra, p, 0.002) })
	table("soundings.csv", "lat,lon,depth", s.samples, func(_, p int) string { return fmt.Sprintf("%s,%.2f", at(p), r.Depth[p]) })
	table("positions.csv", "name,lat,lon", s.samples/10, func(row, p int) string { return fmt.Sprintf("synthetic-%03d.jpg,%s", row+1, at(p)) })
	table("labels.csv", "lat,lon,label", s.samples/10, func(_, p int) string {
		left := rng.Float32()
		class := slices.IndexFunc(r.Cover, func(shares []float32) bool { left -= shares[p]; return left < 0 })
		return at(p) + "," + reef.Classes[max(0, class)]
	})
}
