package main

import (
	"context"
	"fmt"
	"path/filepath"

	"reefnode/models/train/photos"
)

// realPhotos cross-validates the built-in encoder on Pulley Ridge's photos.
func realPhotos() {
	folder := filepath.Join(*dataDir, "pulley-ridge-photos")
	r := must(photos.Run(context.Background(), photos.Options{
		Folders: []string{filepath.Join(folder, "images")}, Points: []string{filepath.Join(folder, "points.csv")},
		Groups: []photos.Group{
			{Class: "red algae", Labels: []string{"CCA", "PEY"}}, {Class: "green algae", Labels: []string{"Ana"}},
			{Class: "coral", Labels: []string{"Agalg", "Aga", "Agaf"}}, {Class: "rock", Labels: []string{"ROC"}}, {Class: "other", Labels: []string{"*"}},
		},
		Out: filepath.Join(scratch, "pulley.onnx"),
	}))
	header("class", "share", "built-in encoder", "regression on mean colour", "mean cover")
	e := r.RMSE
	for i, class := range r.Classes {
		row(class, fmt.Sprintf("%.0f%% | %.3f | %.3f | %.3f", 100*r.Shares[i], e.Model.ByClass[i], e.MeanColour.ByClass[i], e.MeanCover.ByClass[i]))
	}
	row("all", "", fmt.Sprintf("%.3f | %.3f | %.3f", e.Model.All, e.MeanColour.All, e.MeanCover.All))
}
