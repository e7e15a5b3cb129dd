// Reefnode maps the seafloor from an underwater vehicle, and steers the vehicle
// to where the map will learn most. Run it with --help for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"reefnode/internal/version"
)

func main() {
	spareMemory()
	command, err := root().ExecuteC()
	if err == nil {
		return
	}
	line := strings.Join(strings.Fields(err.Error()), " ")
	if _, ok := errors.AsType[failure](err); ok {
		fmt.Fprintf(os.Stderr, "reefnode: %s\n", line)
		os.Exit(1)
	}
	fmt.Fprintf(os.Stderr, "reefnode: %s (see %s --help)\n", line, command.CommandPath())
	os.Exit(2)
}

func root() *cobra.Command {
	c := &cobra.Command{
		Use:   "reefnode",
		Short: "Map the seafloor from an underwater vehicle, and steer it to where the map will learn most",
		Long: `Reefnode maps the seafloor from an underwater vehicle's spectra and a satellite
or sonar prior, and steers the vehicle to where the map will learn most.

Distances are metres, depth is positive down, and positions are LAT,LON in WGS 84.`,
		Example:           "  reefnode demo",
		Version:           version.String(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(c *cobra.Command, _ []string) error { return applyConfig(c) },
	}
	c.PersistentFlags().Bool("json", false, "print the result as one JSON object")
	c.PersistentFlags().String("config", "", "TOML `file` of settings, keyed by flag name; flags override it")
	cobra.EnableCommandSorting = false
	c.AddCommand(demoCommand(), prepareCommand(), simCommand(), studyCommand(), planCommand(), checkCommand(), runCommand(), tabletCommand(), keyCommand(), calibrateCommand(), hilCommand(),
		mapCommand(), exportCommand(), inspectCommand(), trainCommand(), inferCommand(), versionCommand())
	return c
}

// failure is an error in doing a job that was properly asked for. Any other
// error is misuse.
type failure struct{ error }

// outcome is a job's result, for programs and for people.
type outcome struct {
	value any
	text  string
}

// job makes a command's RunE. It prints the outcome, and marks an error as a failure.
func job(do func(ctx context.Context, args []string) (outcome, error)) func(*cobra.Command, []string) error {
	return func(c *cobra.Command, args []string) error {
		// The first signal asks the job to stop cleanly, and a second ends it.
		ctx, stop := signal.NotifyContext(c.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop)
		result, err := do(ctx, args)
		if errors.Is(err, context.Canceled) {
			err = errors.New("interrupted")
		}
		if err == nil {
			asJSON, _ := c.Flags().GetBool("json")
			err = result.print(c.OutOrStdout(), asJSON)
		}
		if err != nil {
			return failure{err}
		}
		return nil
	}
}
