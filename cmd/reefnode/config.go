package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"reefnode/internal/whole"
)

// applyConfig sets the flags that --config names and the command line does not.
func applyConfig(c *cobra.Command) error {
	flags := c.Flags()
	path, _ := flags.GetString("config")
	if path == "" {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return failure{whole.Blame(path, err)}
	}
	defer f.Close()
	var settings map[string]any
	err = toml.NewDecoder(transform.NewReader(f, unicode.BOMOverride(transform.Nop))).Decode(&settings)
	if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := e.Position()
		return fmt.Errorf("%s: line %d: %w", path, line, err)
	} else if err != nil {
		return whole.Blame(path, err)
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		flag := flags.Lookup(strings.ReplaceAll(key, "_", "-"))
		if flag == nil || flag.Name == "config" || flag.Name == "help" {
			return fmt.Errorf("%s: unknown key %q", path, key)
		}
		if flag.Changed {
			continue
		}
		values, isList := settings[key].([]any)
		if _, isTable := settings[key].(map[string]any); isTable || isList && !repeats(flag) {
			return fmt.Errorf("%s: %s takes a single value", path, key)
		} else if !isList {
			values = []any{settings[key]}
		}
		for _, value := range values {
			if err := flags.Set(flag.Name, fmt.Sprint(value)); err != nil {
				return whole.Blame(path, err)
			}
		}
	}
	return nil
}
