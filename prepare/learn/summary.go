package learn

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"reefnode/sim/study"
)

var markup = regexp.MustCompile("[|<>\\[\\]*`\\\\]")

// plainText keeps a user's names from being read as Markdown.
func plainText(s string) string { return markup.ReplaceAllString(s, `\$0`) }

// markdown lays out a table that also reads well as it is.
func markdown(title string, rows [][]string) string {
	if len(rows) < 2 {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "\n## %s\n\n", title)
	w := tabwriter.NewWriter(&text, 0, 0, 1, ' ', 0)
	for _, row := range slices.Insert(rows, 1, slices.Repeat([]string{"---"}, len(rows[0]))) {
		for _, cell := range row {
			fmt.Fprintf(w, "| %s\t", plainText(strings.Join(strings.Fields(cell), " ")))
		}
		fmt.Fprintln(w, "|")
	}
	w.Flush()
	return text.String()
}

func (f *Findings) summarise(p *plan) string {
	length := fmt.Sprint(p.Training.Steps, " steps")
	if p.Training.Epochs > 0 {
		length = fmt.Sprint(p.Training.Epochs, " epochs")
	}
	text := fmt.Sprintf(`# Patch features, compared

%sNetworks of width %d, trained for %s in batches of %d; %d seeds.
%d labels in %d folds: of cells at random, and of %g m blocks.
Each figure is macro F1, a mean over the seeds and all that its table does not name.
`, plainText(f.String()), p.Training.Width, length, p.Training.Batch, p.Seeds, f.Labels, p.Folds, f.Block)

	rows := [][]string{{"claim", "split", "F1", "against", "gain, 95% interval", "verdict"}}
	for _, c := range f.Claims {
		gain := fmt.Sprintf("%+.3f", float64(c.Gain.Mean))
		if margin := c.Gain.Margin(); margin.Known() {
			gain += fmt.Sprintf(" ± %.3f", float64(margin))
		}
		rows = append(rows, []string{c.Claim, c.Split, fmt.Sprintf("%.3f", float64(c.Favoured)), fmt.Sprintf("%.3f", float64(c.Other)), gain, c.Verdict})
	}
	text += markdown("The paper's claims", rows)

	both := func(settings []Setting, classifiers ...string) string {
		var figures []string
		for _, split := range splits {
			figures = append(figures, fmt.Sprintf("%.3f", float64(study.Mean(f.bySeed(split, settings, classifiers...)).Mean)))
		}
		return strings.Join(figures, " / ")
	}
	tabulate := func(title, corner string, names, columns []string, cell func(row int, column string) string) {
		rows := [][]string{append([]string{corner}, columns...)}
		for i, name := range names {
			row := []string{name}
			for _, column := range columns {
				row = append(row, cell(i, column))
			}
			rows = append(rows, row)
		}
		text += markdown(title+", random / blocks", rows)
	}
	scaled := func(lengths []float64) (names []string) {
		for _, v := range lengths {
			names = append(names, fmt.Sprintf("%.4g (%g)", v*p.scale, v))
		}
		return names
	}
	tabulate("Learner by layers", "layers", p.sets, p.Learners, func(i int, learner string) string {
		return both([]Setting{p.usual(learner, p.sets[i])})
	})
	tabulate("Learner by classifier, on all layers", "classifier", p.Classifiers, append([]string{Terrain}, p.Learners...), func(i int, learner string) string {
		return both([]Setting{p.usual(learner, p.fused())}, p.Classifiers[i])
	})
	if guided := slices.DeleteFunc(slices.Clone(p.Learners), func(l string) bool { return plain(l) == "" }); len(guided) > 0 && !slices.Equal(p.Radii, []float64{8}) {
		tabulate("r_loc, on all layers", "metres (the paper's)", scaled(p.Radii), guided, func(i int, learner string) string {
			return both([]Setting{p.withRadius(learner, p.Radii[i])})
		})
	}
	if p.canShift() && !slices.Equal(p.Offsets, []float64{0}) {
		tabulate("Offset from the first layer", "metres (the paper's)", scaled(p.Offsets), p.Learners, func(i int, learner string) string {
			return both([]Setting{p.withOffset(learner, p.Offsets[i])})
		})
	}
	return text
}
