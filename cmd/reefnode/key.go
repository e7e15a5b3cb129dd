package main

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reefnode/drivers/mavlink"
	"reefnode/node"
	"reefnode/node/link"
)

func keyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "key FILE",
		Short: "Make a key for orders over the link",
		Long: `Write a new random key to FILE, which must not exist. Copy it to each vehicle and
to each tablet that may give them orders, and name it with --link-key. A vehicle
with no key obeys nothing that comes over the link. Keep it apart from sites and
surveys, which are passed around.`,
		Example: "  reefnode key fleet.key",
		Args:    takes(1, 1, "one file to write"),
		RunE: job(func(_ context.Context, args []string) (outcome, error) {
			return outcome{map[string]string{"key": args[0]}, "wrote " + args[0] + ": give it to run and tablet as --link-key\n"}, link.WriteKey(args[0])
		}),
	}
}

// linkFlags need [node.LineOptions.Validate].
func linkFlags(f *pflag.FlagSet, o *node.LineOptions) {
	f.StringVar(&o.URL, "link", "", "share the survey with tablets and other vehicles over this `URL`, udp-broadcast:ADDRESS:PORT or delphis:DEVICE")
	f.IntVar(&o.BitRate, "link-bps", 0, "`bit/s` that the link's members share; give all the same (default: 100 on a Delphis, 0.4 of a serial port's baud rate, else 20000)")
	f.Var(&value{kind: "file", set: func(path string) error {
		key, err := mavlink.ReadKey(path)
		if err != nil {
			return failure{err}
		}
		o.Key = (*link.Key)(key)
		return nil
	}}, "link-key", "authenticate orders with this file from reefnode key; without one, none crosses the link")
	f.StringVar(&o.Name, "link-name", "", "what other members call this one")
}
