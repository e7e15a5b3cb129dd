// Package study compares planners and models: it flies a [sim.Traverse] from
// each of many starts with each of them, and scores the maps against the truth.
//
// A run depends only on the study's settings and its own number, so a study
// gives the same result on any number of cores, in shards, or resumed. Only
// planning times differ. [Compare] works in memory; [Write] keeps a folder,
// and [Merge] joins the folders of shards.
package study
